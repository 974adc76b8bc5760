#include "webhook/pruner.h"

#include "base/log.h"
#include "db/faults.h"
#include "relay/poller.h"
#include "webhook.sql.h"

enum {
    ROWS_IN_A_SLICE = 5000
};

struct pruner {
    struct poller poller;
    int64_t due_at;
};

static bool is_due(void *pointer)
{
    return g_get_monotonic_time() >= ((const struct pruner *)pointer)->due_at;
}

static bool prune_slice(void *pointer, struct db *db)
{
    struct pruner *pruner = pointer;
    size_t place = DB_QUEUE(db, SQL_SWEEP, db_int_param(ROWS_IN_A_SLICE));
    bool pruned = db_exchange(db, POLLER_DB_TIMEOUT);
    if (!pruned && !db_fault_is_in_rows(db_fault(db))) {
        poller_fail_for(&pruner->poller, db);
        return false;
    }
    if (!pruned) /* no reason for the service not to be ready */
        log_error("old webhook attempts cannot be read, and are kept", "cause",
                  db_fault(db)->message);
    bool found_any = pruned && db_bool(db_result(db, place), 0, 0);
    if (!found_any)
        pruner->due_at = g_get_monotonic_time() + G_TIME_SPAN_MINUTE;
    return found_any;
}

struct pruner *pruner_new(void)
{
    struct pruner *pruner = g_new(struct pruner, 1);
    *pruner = (struct pruner){.poller = {pruner, prune_slice, .prepare = is_due}};
    poller_start(&pruner->poller);
    return pruner;
}

void pruner_free(struct pruner *pruner)
{
    poller_stop(&pruner->poller);
    g_free(pruner);
}
