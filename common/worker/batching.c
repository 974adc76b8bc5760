#include "base/backoff.h"
#include "base/times.h"
#include "worker/queues.h"

/* Denied for this long, a worker looks for a frozen holder. */
#define LONG_DENIED (3 * SECOND)
/* A stall that should pass by itself is reported as a hold once it has lasted this long. */
#define LONG_STUCK (10 * SECOND)

static bool is_held(const struct station_queue *station)
{
    return station->stall == STALL_BUG || station->stall == STALL_NEWER;
}

static bool is_long_stuck(const struct station_queue *station, int64_t now)
{
    return station->stuck_since != 0 && now - station->stuck_since >= LONG_STUCK;
}

static bool runs_alone(const struct queued_task *queued)
{
    return queued->task.alone;
}

/* A station that was locked is both tried again with the others and queued for. */
static bool suits(const struct station_queue *station, enum batch_kind kind, int64_t now)
{
    enum stall stall = station->stall;
    bool due = stall == STALL_NONE || now >= station->not_before;
    if (station->slow || is_held(station) || runs_alone(station->tasks.head->data))
        return kind == BATCH_BULK && (due || stall == STALL_LOCKED);
    if (kind == BATCH_SHARED)
        return due && (stall == STALL_NONE || stall == STALL_LOCKED);
    return kind == BATCH_RETRY && (stall == STALL_LOCKED || (stall != STALL_NONE && due));
}

/* Stations that were missed together come free together, so one wait and one batch serve them all.
 * One that can fill a batch gets its own, or a quiet station would keep to its slow pace. */
static bool goes_with_others(const struct station_queue *station, enum batch_kind kind, size_t most)
{
    if (station->tasks.length >= most)
        return false;
    return kind == BATCH_SHARED ||
           (kind == BATCH_RETRY && station->stall == STALL_LOCKED && !station->outlasted_a_wait);
}

static void take_from(struct backlog *backlog, struct station_queue *station, GPtrArray *tasks,
                      size_t most, int64_t now)
{
    g_queue_unlink(&backlog->turns, &station->turn);
    if (station->stall == STALL_NONE)
        station->stall_since = now;
    station->run.stall = STALL_NONE;
    /* An error that should have passed, and has not, may be one command's. */
    bool one_by_one =
        is_held(station) || (station->stall == STALL_TRANSIENT && is_long_stuck(station, now));
    for (GList *link = station->tasks.head; link != NULL && tasks->len < most; link = link->next) {
        bool alone = one_by_one || runs_alone(link->data);
        if (alone && station->taken > 0)
            break;
        g_ptr_array_add(tasks, link->data);
        station->taken++;
        if (alone)
            break;
    }
}

static struct batch *make_batch(struct backlog *backlog, enum batch_kind kind,
                                const GPtrArray *tasks, int64_t now)
{
    const size_t bytes_per_task = 256;
    struct arena *arena = arena_new(sizeof(struct batch) + tasks->len * bytes_per_task);
    const struct task *first = tasks->pdata[0];
    bool long_denied = now - ((const struct station_queue *)first->run)->stall_since >= LONG_DENIED;
    struct batch *batch = ARENA_ARRAY(arena, struct batch, 1);
    *batch = (struct batch){
        .kind = kind,
        .backlog = g_rc_box_acquire(backlog),
        .arena = arena,
        .tasks = arena_copy(arena, tasks->pdata, tasks->len * sizeof *tasks->pdata),
        .count = tasks->len,
        .locking = kind == BATCH_SHARED ? LOCK_IF_FREE
                   : long_denied        ? LOCK_OR_END_HOLDER
                                        : LOCK_SOON,
    };
    return batch;
}

struct batch *backlog_take(struct backlog *backlog, enum batch_kind kind, size_t most, int64_t now)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    for (GList *turn = backlog->turns.head; turn != NULL && tasks->len < most;) {
        struct station_queue *station = turn->data;
        turn = turn->next;
        bool alone = !goes_with_others(station, kind, most);
        if (!suits(station, kind, now) || (alone && tasks->len > 0))
            continue;
        take_from(backlog, station, tasks, most, now);
        station->in_bulk_batch = kind == BATCH_BULK;
        if (alone)
            break;
    }
    return tasks->len == 0 ? NULL : make_batch(backlog, kind, tasks, now);
}

/* The longer a stall has lasted, the longer the pause. */
static int64_t pause_after(const struct station_queue *station, int64_t now)
{
    bool locked = station->stall == STALL_LOCKED;
    int64_t longest = locked ? 100 * MILLISECOND : is_held(station) ? 5 * SECOND : SECOND;
    int64_t shortest = locked ? 10 * MILLISECOND : 20 * MILLISECOND;
    return jittered(CLAMP((now - station->stall_since) / 2, shortest, longest));
}

static const char *cause_of(enum stall stall, const struct db_fault *fault)
{
    if (stall == STALL_NEWER)
        return "the command is newer than its worker";
    /* Without a SQLSTATE the server is away, for every station alike. */
    bool answered = stall == STALL_TRANSIENT && fault->sqlstate[0] != '\0';
    return stall == STALL_BUG || stall == STALL_SLOW || answered ? fault->message : NULL;
}

static void note_stall(struct station_queue *station, const struct db_fault *fault, int64_t now)
{
    station->stall = station->run.stall == STALL_NO_STATION ? STALL_NONE : station->run.stall;
    if (station->stall == STALL_SLOW || station->stall == STALL_NONE)
        station->slow =
            station->stall == STALL_SLOW || (station->slow && fault->kind == DB_TIMED_OUT);
    g_free(station->cause);
    station->cause = g_strdup(cause_of(station->stall, fault));
    if (station->cause == NULL && station->stall != STALL_LOCKED)
        station->stuck_since = 0;
    else if (station->stuck_since == 0)
        station->stuck_since = MAX(now, 1);
    if (station->stall != STALL_NONE)
        station->not_before = now + pause_after(station, now);
}

static void unqueue_finished(struct backlog *backlog, struct station_queue *station, int64_t now,
                             void (*orphaned)(void *, struct record *), void *context)
{
    bool unknown = station->run.stall == STALL_NO_STATION;
    for (; station->taken > 0; station->taken--) {
        struct queued_task *queued = station->tasks.head->data;
        if (queued->task.outcome.status == 0 && !unknown)
            break;
        station->stall_since = now;
        station->stuck_since = 0;
        if (unknown && queued->record->broken == NULL) {
            queued->record->broken = "the database has no such station";
            orphaned(context, queued->record);
        }
        unqueue_task(backlog, station, queued);
    }
    station->taken = 0;
}

void backlog_return(struct batch *batch, int64_t now, void (*orphaned)(void *, struct record *),
                    void *context)
{
    struct backlog *backlog = batch->backlog;
    for (size_t i = 0; i < batch->count;) {
        struct station_queue *station = (struct station_queue *)batch->tasks[i]->run;
        bool awaited = i == 0 && batch->kind == BATCH_RETRY;
        station->outlasted_a_wait =
            station->run.stall == STALL_LOCKED && (awaited || station->outlasted_a_wait);
        station->in_bulk_batch = false;
        i += station->taken;
        unqueue_finished(backlog, station, now, orphaned, context);
        note_stall(station, &batch->fault, now);
        settle_station(backlog, station);
    }
    arena_unref(batch->arena);
    backlog_unref(backlog);
}

struct backlog_summary backlog_summarise(const struct backlog *backlog, int64_t now)
{
    struct backlog_summary summary = {.oldest_arrival = INT64_MAX, .next_retry = INT64_MAX};
    FOR_EACH_STATION (station, backlog) {
        if (g_queue_is_empty(&station->tasks))
            continue;
        const struct queued_task *next = station->tasks.head->data;
        summary.waiting += station->tasks.length - station->taken;
        summary.oldest_arrival = MIN(summary.oldest_arrival, next->task.command->arrived_at);
        summary.held += is_held(station);
        if (station->taken == 0 && station->stall != STALL_NONE && station->not_before > now)
            summary.next_retry = MIN(summary.next_retry, station->not_before);
    }
    return summary;
}

GArray *backlog_holds(const struct backlog *backlog, int64_t now)
{
    GArray *holds = g_array_new(FALSE, FALSE, sizeof(struct hold));
    FOR_EACH_STATION (station, backlog) {
        if (!is_held(station) && !is_long_stuck(station, now))
            continue;
        const struct queued_task *next = station->tasks.head->data;
        struct hold hold = {station->partition, station->run.station, next->task.command,
                            station->cause, is_held(station)};
        g_array_append_val(holds, hold);
    }
    return holds;
}
