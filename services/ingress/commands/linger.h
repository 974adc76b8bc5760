/* How long the ingress gathers commands before it sends them. Each record costs the broker a flush
 * and the worker a transaction, and the busier they are, the longer a new request would wait for
 * them anyway. Pure; times are monotonic. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct pace {
    int64_t window_began;
    size_t sent_in_window, sent_in_last_window;
};

struct outstanding {
    size_t requests, commands; /* that wait for an outcome */
};

/* Counts `sent` more commands, and returns how long they may gather company. */
int64_t pace_gathering(struct pace *pace, size_t sent, struct outstanding others, int64_t now);
