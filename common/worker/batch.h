/* Commands that are applied together, in one transaction if all goes well. */
#pragma once

#include "base/arena.h"
#include "db/planning.h"
#include "worker/failures.h"
#include "worker/witnesses.h"

#define BATCH_LOCK_TIMEOUT "lock_timeout=2s"
/* For the sessions that batches run on. */
#define BATCH_DB_SETTINGS              \
    PLAN_BY_KEY " " BATCH_LOCK_TIMEOUT \
                " statement_timeout=30s idle_in_transaction_session_timeout=10s"

enum locking {
    LOCK_IF_FREE,
    LOCK_SOON, /* queue briefly for the first station, and take any others that are then free */
    LOCK_OR_END_HOLDER, /* and, if that fails, end a holder that is frozen */
};

enum batch_kind {
    BATCH_BULK,   /* what may take long: a command that runs alone, or a slow or held station */
    BATCH_SHARED, /* many stations, each if its lock is free */
    BATCH_RETRY, /* what met a stall, so that it cannot spoil another's batch; waits for its lock */
    BATCH_KINDS,
};

struct backlog;

struct batch {
    /* Only a bulk batch, which no other waits behind, is halved after a timeout. */
    enum batch_kind kind;
    struct backlog *backlog; /* that it was taken from, if any */
    struct arena *arena;     /* owns the outcomes */
    /* In order, each run's together. A command that runs alone must be the only one. */
    struct task *const *tasks;
    size_t count;
    enum locking locking;
    /* NULL for an operator, who may have to act on a database that has lost commits. */
    struct witness_check *witness_check;
    struct failures *failures; /* shared by a worker's batches */

    struct db_fault fault; /* the last one */
};
