/* Applies a batch of commands, and keeps one that breaks it from harming the others. Blocks. */
#pragma once

#include "books/statements.h"
#include "worker/failures.h"
#include "worker/handler.h"
#include "worker/witnesses.h"

#define BATCH_LOCK_TIMEOUT "lock_timeout=2s"
/* For the sessions that batches run on. */
#define BATCH_DB_SETTINGS                     \
    STATEMENT_PLANNING " " BATCH_LOCK_TIMEOUT \
                       " statement_timeout=30s idle_in_transaction_session_timeout=10s"

enum locking {
    LOCK_IF_FREE,
    LOCK_SOON, /* queue briefly for the first station, and take any others that are then free */
    LOCK_OR_END_HOLDER, /* and, if that fails, end a holder that is frozen */
};

struct batch {
    const struct handler *handlers;
    struct arena *arena; /* owns the outcomes */
    /* In order, each run's together. A command whose handler has `bulk` must be the only one. */
    struct task *const *tasks;
    size_t count;
    enum locking locking;
    bool others_wait; /* for its thread, so a timeout ends it with HITCH_SLOW and is not halved */
    struct hearing *hearing;   /* NULL for an operator, who may have to act on rewound books */
    struct failures *failures; /* shared by a worker's batches */

    struct db_fault fault; /* the last one */
};

/* Afterwards each run's tasks have their committed outcomes, up to its hitch if it has one. */
void batch_apply(struct db *db, struct batch *batch);
