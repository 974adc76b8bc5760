#include "webhook/sweeper.h"

#include "relay/poller.h"
#include "webhook.sql.h"

enum {
    ROWS_IN_A_SLICE = 5000
};

struct sweeper {
    struct poller poller;
    int64_t due_at;
};

static bool is_due(void *pointer)
{
    return g_get_monotonic_time() >= ((const struct sweeper *)pointer)->due_at;
}

static bool sweep_slice(void *pointer, struct db *db)
{
    struct sweeper *sweeper = pointer;
    size_t place = DB_QUEUE(db, SQL_SWEEP, db_int_param(ROWS_IN_A_SLICE));
    if (!poller_exchange(&sweeper->poller, db))
        return false;
    bool found_any = db_bool(db_result(db, place), 0, 0);
    if (!found_any)
        sweeper->due_at = g_get_monotonic_time() + G_TIME_SPAN_MINUTE;
    return found_any;
}

struct sweeper *sweeper_new(void)
{
    struct sweeper *sweeper = g_new(struct sweeper, 1);
    *sweeper = (struct sweeper){.poller = {sweeper, sweep_slice, .prepare = is_due}};
    poller_start(&sweeper->poller);
    return sweeper;
}

void sweeper_free(struct sweeper *sweeper)
{
    poller_stop(&sweeper->poller);
    g_free(sweeper);
}
