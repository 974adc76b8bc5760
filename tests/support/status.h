/* `sanad status --json`, as an answer whose status is the exit status. */
#pragma once

#include "support/station.h"

/* With settings such as "SANAD_KAFKA_BROKERS=127.0.0.1:8409" in place of the stack's. */
const struct answer *fleet_status(const char *settings);
/* One of the stack's figures, such as "queued_records.payment". */
double fleet_figure(const char *path);

/* The station's entry in `held_stations`, or NULL. */
json_t *hold_of(const struct station *station);
json_t *await_hold(const struct station *station);
/* Returns what `sanad set-aside` printed. */
const char *set_aside(const struct station *station, const char *key);
