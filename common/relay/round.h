/* Work that comes round again and again on a connection of its own, as one part of the service. A
 * round that fails is logged, makes the part not ready, and is repeated after a second. */
#pragma once

#include "base/times.h"
#include "service/pool.h"

/* Plans are made once, perhaps while a table is small, and must still suit it when it is large. */
#define ROUND_DB_SETTINGS                                                                 \
    "statement_timeout=4s plan_cache_mode=force_generic_plan jit=off enable_seqscan=off " \
    "enable_bitmapscan=off enable_sort=off enable_incremental_sort=off enable_memoize=off"
#define ROUND_DB_TIMEOUT (5 * SECOND)

struct round {
    void *context;
    /* On the pool's thread. It says what went wrong through round_exchange or round_fail, and
     * returns whether more is due at once. */
    bool (*work)(void *context, struct db *db);
    /* Optional, on the event loop: before each round, whether it is wanted; and after it. */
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

void round_start(struct round *round);
/* Waits for the round in progress. */
void round_stop(struct round *round);
/* Brings the next round forward, unless the last one failed. */
void round_wake(struct round *round);

G_GNUC_WARN_UNUSED_RESULT bool round_exchange(struct round *round, struct db *db);
/* With the fault of an exchange that the caller made itself. */
void round_fail_for(struct round *round, const struct db *db);
void round_fail(struct round *round, const char *cause);
