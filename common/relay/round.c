#include "relay/round.h"

#include "base/log.h"
#include "db/faults.h"
#include "service/service.h"
#include "service/timer.h"

#define PAUSE (100 * MILLISECOND)
#define PAUSE_AFTER_FAILURE SECOND

static struct round *round_of(struct job *job)
{
    return (struct round *)((char *)job - offsetof(struct round, job));
}

void round_fail_for(struct round *round, const struct db *db)
{
    round->failed = true;
    round->fault = *db_fault(db);
}

bool round_exchange(struct round *round, struct db *db)
{
    if (db_exchange(db, ROUND_DB_TIMEOUT))
        return true;
    round_fail_for(round, db);
    return false;
}

void round_fail(struct round *round, const char *cause)
{
    round->failed = true;
    round->fault = db_fault_saying(DB_PASSING, cause);
}

static void work(struct job *job, struct db *db)
{
    struct round *round = round_of(job);
    round->more_is_due = round->work(round->context, db);
}

static void end(struct job *job)
{
    struct round *round = round_of(job);
    if (round->failed && round->fault.kind == DB_DEPLOYMENT)
        log_fatal("this service cannot use the database", "cause", round->fault.message);
    if (round->failed) {
        log_warning("a round failed and will be repeated", "cause", round->fault.message);
        metric_add(METRIC_relay_failures_total, 1);
    }
    part_set_ready(round->part, !round->failed);
    if (round->finish != NULL)
        round->finish(round->context, !round->failed);
    round->running = false;
    bool at_once = round->more_is_due || round->woken;
    timer_after(round->timer, round->failed ? PAUSE_AFTER_FAILURE
                              : at_once     ? 0
                                            : MAX(round->pause, PAUSE));
}

static void begin(void *pointer)
{
    struct round *round = pointer;
    if (service_is_draining() && (round->is_busy == NULL || !round->is_busy(round->context))) {
        part_drained(round->part);
    } else if (round->prepare == NULL || round->prepare(round->context)) {
        round->failed = round->woken = false;
        round->running = true;
        pool_submit(round->pool, &round->job);
    } else {
        timer_after(round->timer, PAUSE);
    }
}

void round_wake(struct round *round)
{
    if (round->running)
        round->woken = true;
    else if (!round->failed)
        timer_after(round->timer, 0);
}

static void drain(void *round)
{
    round_wake(round);
}

void round_start(struct round *round)
{
    round->job = (struct job){work, end};
    round->part = service_add_part(drain, round);
    round->pool = pool_new(1, ROUND_DB_SETTINGS);
    round->timer = timer_new(begin, round);
    timer_after(round->timer, 0);
}

void round_stop(struct round *round)
{
    pool_free(round->pool);
    timer_free(round->timer);
}
