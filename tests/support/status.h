/* `sanad status --json`, as an answer whose status is the exit status. */
#pragma once

#include "support/answer.h"

/* With settings such as "SANAD_KAFKA_BROKERS=127.0.0.1:8409" in place of the stack's. */
const struct answer *fleet_status(const char *settings);
/* One of the stack's figures, such as "queued_records.payment". */
double fleet_figure(const char *path);
