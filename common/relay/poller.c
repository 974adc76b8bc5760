#include "relay/poller.h"

#include "base/log.h"
#include "db/faults.h"
#include "service/service.h"
#include "service/timer.h"

#define PAUSE (100 * MILLISECOND)
#define PAUSE_AFTER_FAILURE SECOND

static struct poller *poller_of(struct job *job)
{
    return (struct poller *)((char *)job - offsetof(struct poller, job));
}

void poller_fail_for(struct poller *poller, const struct db *db)
{
    poller->failed = true;
    poller->fault = *db_fault(db);
}

bool poller_exchange(struct poller *poller, struct db *db)
{
    if (db_exchange(db, POLLER_DB_TIMEOUT))
        return true;
    poller_fail_for(poller, db);
    return false;
}

void poller_fail(struct poller *poller, const char *cause)
{
    poller->failed = true;
    poller->fault = db_fault_saying(DB_PASSING, cause);
}

static void work(struct job *job, struct db *db)
{
    struct poller *poller = poller_of(job);
    poller->more_is_due = poller->work(poller->context, db);
}

static void end(struct job *job)
{
    struct poller *poller = poller_of(job);
    if (poller->failed && poller->fault.kind == DB_DEPLOYMENT)
        log_fatal("this service cannot use the database", "cause", poller->fault.message);
    if (poller->failed) {
        log_warning("a round failed and will be repeated", "cause", poller->fault.message);
        metric_add(METRIC_relay_failures_total, 1);
    }
    part_set_ready(poller->part, !poller->failed);
    if (poller->finish != NULL)
        poller->finish(poller->context, !poller->failed);
    poller->running = false;
    bool at_once = poller->more_is_due || poller->woken;
    timer_after(poller->timer, poller->failed ? PAUSE_AFTER_FAILURE
                               : at_once      ? 0
                                              : MAX(poller->pause, PAUSE));
}

static void begin(void *pointer)
{
    struct poller *poller = pointer;
    if (service_is_draining() && (poller->is_busy == NULL || !poller->is_busy(poller->context))) {
        part_drained(poller->part);
    } else if (poller->prepare == NULL || poller->prepare(poller->context)) {
        poller->failed = poller->woken = false;
        poller->running = true;
        pool_submit(poller->pool, &poller->job);
    } else {
        timer_after(poller->timer, PAUSE);
    }
}

void poller_wake(struct poller *poller)
{
    if (poller->running)
        poller->woken = true;
    else if (!poller->failed)
        timer_after(poller->timer, 0);
}

static void drain(void *poller)
{
    poller_wake(poller);
}

void poller_start(struct poller *poller)
{
    poller->job = (struct job){work, end};
    poller->part = service_add_part(drain, poller);
    poller->pool = pool_new(1, POLLER_DB_SETTINGS);
    poller->timer = timer_new(begin, poller);
    timer_after(poller->timer, 0);
}

void poller_stop(struct poller *poller)
{
    pool_free(poller->pool);
    timer_free(poller->timer);
}
