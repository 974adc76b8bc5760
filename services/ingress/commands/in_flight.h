/* The commands that were sent to the workers and have no outcome yet. Copies of one share its Kafka
 * record and count once against the station's share (service/shares.h) of SANAD_MAX_PENDING. An
 * outcome that is already known comes from the cache. Loop thread only. */
#pragma once

#include "ingress/http/exchange.h"
#include "service/timer.h"

/* A request that waits for outcomes. This module keeps its counts and never calls it directly: it
 * sets the `wake` timer when `unsettled` reaches zero or, once past the deadline, `unqueued`
 * does. */
struct waiter {
    struct exchange *exchange;
    struct timer *wake;
    size_t unsettled; /* submissions without an outcome */
    size_t unqueued;  /* those of them that Kafka has not acknowledged */
    bool past_deadline;
};

/* One request's copy of a command. It lives in the exchange's arena, as will its outcome. */
struct submission {
    Sanad__Command command;
    const struct operation *operation;
    struct outcome outcome;

    /* Private to in_flight.c. */
    struct waiter *waiter;
    struct pending_command *pending;
    bool queued;
    GList link;
};

struct in_flight;

/* Ready once Kafka has first answered, and from then on: without it, reads still work. */
struct in_flight *in_flight_new(void);
void in_flight_free(struct in_flight *in_flight);

/* Sends one record to each topic that the submissions need. Each gets an outcome, now or later,
 * which is QUEUE_UNAVAILABLE or OVERLOADED if it could not be sent. */
void in_flight_send(struct in_flight *in_flight, struct waiter *waiter,
                    struct submission *const *submissions, size_t count);
/* For a submission that may have no outcome yet. Its command is still applied. */
void in_flight_stop_waiting(struct in_flight *in_flight, struct submission *submission);
