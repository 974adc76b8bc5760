/* Load over keep-alive connections to the local ingress. In a closed loop each sends its next
 * request as soon as it has read the answer to the last. */
#pragma once

#include "request.h"

/* Begins the request and adds its operations. `sequence` counts requests from 0. */
typedef void compose_fn(struct request *request, guint64 sequence, void *context);

struct load {
    compose_fn *compose;
    void *context;
    unsigned connections;
    /* Sending stops after this long or, if it is 0, after this many requests. Whatever was sent
     * is then waited for. */
    double seconds;
    guint64 requests;
    /* If set, the loop is open: requests fall due at this rate, and are timed from then. */
    double per_second;
};

/* Counts of operations, each from an answer that was read whole. */
struct tally {
    guint64 fresh;    /* 201, applied now */
    guint64 replayed; /* 201, applied before */
    guint64 queued;   /* 202 */
    guint64 failed;   /* anything else; the first is shown on standard error */
    double seconds;   /* from the first request to the last answer */
    double median_ms; /* of a request */
    double p99_ms;
};

struct tally load_run(const struct load *load);
