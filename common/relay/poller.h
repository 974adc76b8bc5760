/* Runs a job repeatedly on a connection of its own, as one part of the service. Each run is a
 * round. One that fails is logged, makes the part not ready, and is repeated after a second. */
#pragma once

#include "base/times.h"
#include "service/pool.h"

/* Plans are made once, perhaps while a table is small, and must still suit it when it is large. */
#define POLLER_DB_SETTINGS                                                                \
    "statement_timeout=4s plan_cache_mode=force_generic_plan jit=off enable_seqscan=off " \
    "enable_bitmapscan=off enable_sort=off enable_incremental_sort=off enable_memoize=off"
#define POLLER_DB_TIMEOUT (5 * SECOND)

struct poller {
    void *context;
    /* On the pool's thread. It says what went wrong through poller_exchange or poller_fail, and
     * returns whether more is due at once. */
    bool (*work)(void *context, struct db *db);
    /* Optional, on the event loop. `prepare` runs before each round, and false skips it. `finish`
     * runs after it. */
    bool (*prepare)(void *context);
    void (*finish)(void *context, bool succeeded);
    /* Optional: whether a draining service must wait, with rounds going on. */
    bool (*is_busy)(void *context);
    /* Optional: `work` may ask for a longer pause than usual before the next round. */
    int64_t pause;

    /* The rest is private. */
    struct job job;
    struct part *part;
    struct pool *pool;
    struct timer *timer;
    bool running, more_is_due, failed, woken;
    struct db_fault fault;
};

void poller_start(struct poller *poller);
/* Waits for the round in progress. */
void poller_stop(struct poller *poller);
/* Brings the next round forward, unless the last one failed. */
void poller_wake(struct poller *poller);

G_GNUC_WARN_UNUSED_RESULT bool poller_exchange(struct poller *poller, struct db *db);
/* With the fault of an exchange that the caller made itself. */
void poller_fail_for(struct poller *poller, const struct db *db);
void poller_fail(struct poller *poller, const char *cause);
