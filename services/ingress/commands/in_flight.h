/* Takes commands to the workers and brings their outcomes back. Copies of a command in flight share
 * its record and its room, and a known outcome comes from the cache. Each station has a share of
 * the room (service/shares.h). Loop thread only. */
#pragma once

#include "ingress/http/exchange.h"
#include "service/timer.h"

/* A request with commands out. The courier keeps its counts, and never calls back: it sets `wake`
 * when `unsettled` reaches zero, or `unqueued` does while the sender is `impatient`. */
struct sender {
    struct exchange *exchange;
    struct timer *wake;
    size_t unsettled; /* parcels without an outcome */
    size_t unqueued;  /* those of them that Kafka has not acknowledged */
    bool impatient;
};

/* One command. It lives in the exchange's arena, as will its outcome. */
struct parcel {
    Sanad__Command command;
    const struct operation *operation;
    struct outcome outcome;

    /* The courier's. */
    struct sender *sender;
    struct flight *flight;
    bool queued;
    GList link;
};

struct courier;

/* Ready once Kafka has first answered, and from then on: without it, reads still work. */
struct courier *courier_new(void);
void courier_free(struct courier *courier);

/* Sends one record to each topic that the parcels need. Each parcel gets an outcome, now or later,
 * which is QUEUE_UNAVAILABLE or OVERLOADED if it could not be sent. */
void courier_send(struct courier *courier, struct sender *sender, struct parcel *const *parcels,
                  size_t count);
/* Stops waiting for a parcel that is still out. Its command goes on regardless. */
void courier_recall(struct courier *courier, struct parcel *parcel);
