#include "webhook/pruner.h"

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
    if (!poller_exchange(&pruner->poller, db))
        return false;
    bool found_any = db_bool(db_result(db, place), 0, 0);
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
