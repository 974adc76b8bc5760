#include "payment/gauges.h"

#include "base/times.h"
#include "payment.sql.h"
#include "service/lane.h"
#include "service/metrics.h"
#include "service/timer.h"

#define DB_TIMEOUT (12 * SECOND)

struct gauges {
    struct errand errand;
    struct lane *lane;
    struct timer *next_reading;
    int64_t compare_at;
};

/* A gauge keeps its last value while the database is away. */
static void read_gauges(struct errand *errand, struct db *db)
{
    struct gauges *gauges = (struct gauges *)errand;
    size_t unknowns = db_queue(db, SQL_COUNT_UNKNOWNS, NULL, 0);
    if (!db_exchange(db, DB_TIMEOUT))
        return;
    metric_set(METRIC_provider_unknowns, db_int(db_result(db, unknowns), 0, 0));
    metric_set(METRIC_provider_oldest_unknown_seconds, db_int(db_result(db, unknowns), 0, 1));

    int64_t started = g_get_monotonic_time();
    if (started < gauges->compare_at)
        return;
    size_t differences = db_queue(db, SQL_COUNT_DIFFERENCES, NULL, 0);
    if (db_exchange(db, DB_TIMEOUT))
        metric_set(METRIC_reconciliation_differences, db_int(db_result(db, differences), 0, 0));
    /* Comparing grows with the statements, so it gets a hundredth of the time at most. */
    gauges->compare_at = started + 100 * (g_get_monotonic_time() - started);
}

static void rest(struct errand *errand)
{
    timer_after(((struct gauges *)errand)->next_reading, 2 * SECOND);
}

static void start_reading(void *pointer)
{
    struct gauges *gauges = pointer;
    lane_submit(gauges->lane, &gauges->errand);
}

struct gauges *gauges_new(void)
{
    struct gauges *gauges = g_new(struct gauges, 1);
    *gauges = (struct gauges){
        .errand = {read_gauges, rest},
        .lane = lane_new(1, "plan_cache_mode=force_custom_plan jit=off statement_timeout=10s"),
        .next_reading = timer_new(start_reading, gauges)};
    start_reading(gauges);
    return gauges;
}

void gauges_free(struct gauges *gauges)
{
    lane_free(gauges->lane);
    timer_free(gauges->next_reading);
    g_free(gauges);
}
