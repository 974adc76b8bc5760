/* Time, in seconds, and running out of it. For any thread, unlike the stories' harness. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Since the Unix epoch, so that PostgreSQL can compare it. */
double now_s(void);
void pause_s(double seconds);

/* Ends the run as a failure. Every process that it started dies with it. */
_Noreturn void give_up(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Waits until `condition` holds. The rest says, as for printf, what was hoped for. */
#define AWAIT(condition, ...)                     \
    for (double since_s = now_s(); !(condition);) \
    keep_waiting(since_s, __VA_ARGS__)
void keep_waiting(double since_s, const char *hope, ...) G_GNUC_PRINTF(2, 3);
