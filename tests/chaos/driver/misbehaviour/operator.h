/* What the runbook has an operator do for a held station, with the `sanad` command alone. */
#pragma once

#include "../client.h"

/* Waits until `sanad status` shows the station held at this command, for this cause. */
void operator_await_hold(const char *station_id, struct uuid key, const char *cause);
/* Runs `sanad set-aside` until it has worked. */
void operator_set_aside(const char *station_id, struct uuid key);
