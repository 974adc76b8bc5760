/* How long commands linger to share a Kafka record, like linger.ms but following the load. Each
 * record costs the broker a flush and the worker a transaction, and the busier they are, the longer
 * a new request would wait for them anyway. Pure; times are monotonic. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct linger_load {
    int64_t window_began;
    size_t sent_in_window, sent_in_last_window;
};

struct outstanding {
    size_t requests, commands; /* that wait for an outcome */
};

/* Counts `sent` more commands, and gives how many microseconds they may linger. */
int64_t linger_time(struct linger_load *linger, size_t sent, struct outstanding others,
                    int64_t now);
