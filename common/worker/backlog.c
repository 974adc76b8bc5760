#include "worker/backlog.h"

#include "base/backoff.h"
#include "base/times.h"

/* Denied for this long, a worker looks for a frozen holder. */
#define LONG_DENIED (3 * SECOND)

struct station_queue {
    struct run run; /* first, so that a task's run leads back here; `hitch` is its latest job's */
    GQueue tasks;
    size_t taken; /* the first so many are in a job */
    int64_t hitch_since, not_before;
    bool outlasted_a_wait; /* its lock has, since it was last won */
    GList turn;
};

struct partition_queue {
    GQueue records; /* the unfinished ones */
    size_t kept;
    int64_t read_until, resume_at;
};

struct backlog {
    const struct handler *handlers;
    GHashTable *stations; /* those with tasks */
    GQueue turns;         /* those of them that are in no job */
    GArray *partitions;
};

static unsigned run_hash(const void *run)
{
    return id_hash(&((const struct run *)run)->station_id);
}

static int run_matches(const void *left, const void *right)
{
    const struct run *a = left;
    const struct run *b = right;
    return a->station == b->station && id_equal(a->station_id, b->station_id);
}

struct backlog *backlog_new(const struct handler *handlers)
{
    struct backlog *backlog = g_rc_box_new0(struct backlog);
    backlog->handlers = handlers;
    backlog->stations = g_hash_table_new_full(run_hash, run_matches, g_free, NULL);
    backlog->partitions = g_array_new(FALSE, TRUE, sizeof(struct partition_queue));
    return backlog;
}

static struct partition_queue *partition_at(struct backlog *backlog, int32_t partition)
{
    if ((unsigned)partition >= backlog->partitions->len)
        g_array_set_size(backlog->partitions, (unsigned)partition + 1);
    return &g_array_index(backlog->partitions, struct partition_queue, partition);
}

static void clear(void *pointer)
{
    struct backlog *backlog = pointer;
    for (int32_t partition = 0; (unsigned)partition < backlog->partitions->len; partition++)
        for (GList *link;
             (link = g_queue_pop_head_link(&partition_at(backlog, partition)->records));)
            record_unref(link->data);
    g_array_unref(backlog->partitions);
    g_hash_table_unref(backlog->stations);
}

void backlog_unref(struct backlog *backlog)
{
    g_rc_box_release_full(backlog, clear);
}

static struct station_queue *station_of(struct backlog *backlog, const Sanad__Commands *commands)
{
    struct run run = {commands->station, id_of(commands->station_id), HITCH_NONE};
    struct station_queue *station = g_hash_table_lookup(backlog->stations, &run);
    if (station == NULL) {
        station = g_new(struct station_queue, 1);
        *station = (struct station_queue){.run = run, .turn.data = station};
        g_hash_table_add(backlog->stations, station);
        g_queue_push_tail_link(&backlog->turns, &station->turn);
    }
    return station;
}

/* A record without commands still takes room. */
static size_t weight(const struct record *record)
{
    return MAX(record->task_count, 1);
}

void backlog_add(struct backlog *backlog, struct record *record)
{
    struct partition_queue *partition = partition_at(backlog, record->partition);
    g_queue_push_tail_link(&partition->records, &record->link);
    partition->kept += weight(record);
    if (partition->read_until == 0)
        partition->resume_at = record->offset;
    partition->read_until = record->offset + 1;
    if (record->task_count == 0)
        return;
    struct station_queue *station = station_of(backlog, record->commands);
    for (size_t i = 0; i < record->task_count; i++) {
        record->tasks[i].task.run = &station->run;
        g_queue_push_tail_link(&station->tasks, &record->tasks[i].link);
    }
}

static void drop_record(struct backlog *backlog, struct record *record)
{
    struct partition_queue *partition = partition_at(backlog, record->partition);
    partition->kept -= weight(record);
    g_queue_unlink(&partition->records, &record->link);
    record_unref(record);
}

static bool runs_alone(const struct backlog *backlog, const struct queued_task *queued)
{
    return handler_runs_alone(&backlog->handlers[queued->task.command->body_case]);
}

/* A station that was locked is both tried again with the others and queued for. */
static bool suits(const struct backlog *backlog, const struct station_queue *station,
                  enum job_kind kind, int64_t now)
{
    const struct queued_task *next = station->tasks.head->data;
    enum hitch hitch = station->run.hitch;
    bool due = hitch == HITCH_NONE || now >= station->not_before;
    if (next->newer)
        return false;
    if (runs_alone(backlog, next))
        return kind == JOB_BULK && (due || hitch == HITCH_LOCKED);
    if (kind == JOB_SHARED)
        return due && (hitch == HITCH_NONE || hitch == HITCH_LOCKED);
    return kind == JOB_PATIENT && (hitch == HITCH_LOCKED || (hitch != HITCH_NONE && due));
}

/* Stations that were missed together come free together, so one wait and one batch serve them all.
 * One that can fill a batch gets its own, or a quiet station would keep to its slow pace. */
static bool goes_with_others(const struct station_queue *station, enum job_kind kind, size_t most)
{
    if (station->tasks.length >= most)
        return false;
    return kind == JOB_SHARED || (kind == JOB_PATIENT && station->run.hitch == HITCH_LOCKED &&
                                  !station->outlasted_a_wait);
}

static void take_from(struct backlog *backlog, struct station_queue *station, GPtrArray *tasks,
                      size_t most, int64_t now)
{
    g_queue_unlink(&backlog->turns, &station->turn);
    if (station->run.hitch == HITCH_NONE)
        station->hitch_since = now;
    station->run.hitch = HITCH_NONE;
    for (GList *link = station->tasks.head; link != NULL && tasks->len < most; link = link->next) {
        struct queued_task *queued = link->data;
        if (queued->newer || (station->taken > 0 && runs_alone(backlog, queued)))
            break;
        g_ptr_array_add(tasks, queued);
        station->taken++;
    }
}

static struct job *make_job(struct backlog *backlog, enum job_kind kind, const GPtrArray *tasks,
                            int64_t now)
{
    const size_t bytes_per_task = 2048;
    struct arena *arena = arena_new(tasks->len * bytes_per_task);
    const struct task *first = tasks->pdata[0];
    bool long_denied = now - ((const struct station_queue *)first->run)->hitch_since >= LONG_DENIED;
    struct job *job = ARENA_ARRAY(arena, struct job, 1);
    job->kind = kind;
    job->backlog = g_rc_box_acquire(backlog);
    job->batch = (struct batch){
        .handlers = backlog->handlers,
        .arena = arena,
        .tasks = arena_copy(arena, tasks->pdata, tasks->len * sizeof *tasks->pdata),
        .count = tasks->len,
        .locking = kind == JOB_SHARED ? LOCK_IF_FREE
                   : long_denied      ? LOCK_OR_END_HOLDER
                                      : LOCK_SOON,
    };
    return job;
}

struct job *backlog_take(struct backlog *backlog, enum job_kind kind, size_t most, int64_t now)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    most = kind == JOB_BULK ? 1 : most;
    for (GList *turn = backlog->turns.head; turn != NULL && tasks->len < most;) {
        struct station_queue *station = turn->data;
        turn = turn->next;
        bool alone = !goes_with_others(station, kind, most);
        if (!suits(backlog, station, kind, now) || (alone && tasks->len > 0))
            continue;
        take_from(backlog, station, tasks, most, now);
        if (alone)
            break;
    }
    return tasks->len == 0 ? NULL : make_job(backlog, kind, tasks, now);
}

/* The longer a hitch has lasted, the longer the pause. */
static int64_t pause_after(enum hitch hitch, int64_t lasted)
{
    int64_t longest = hitch == HITCH_LOCKED ? 100 * MILLISECOND
                      : hitch == HITCH_BUG  ? 5 * SECOND
                                            : SECOND;
    int64_t shortest = hitch == HITCH_LOCKED ? 10 * MILLISECOND : 20 * MILLISECOND;
    return jittered(CLAMP(lasted / 2, shortest, longest));
}

static void return_station(struct backlog *backlog, struct station_queue *station, int64_t now,
                           void (*orphaned)(void *, struct record *), void *context)
{
    bool unknown = station->run.hitch == HITCH_NO_STATION;
    for (; station->taken > 0; station->taken--) {
        struct queued_task *queued = station->tasks.head->data;
        if (queued->task.outcome.status == 0 && !unknown)
            break;
        g_queue_pop_head_link(&station->tasks);
        station->hitch_since = now;
        if (unknown && queued->record->broken == NULL) {
            queued->record->broken = "the database has no such station";
            orphaned(context, queued->record);
        }
        if (--queued->record->unfinished == 0)
            drop_record(backlog, queued->record);
    }
    station->taken = 0;
    if (unknown)
        station->run.hitch = HITCH_NONE;
    if (station->run.hitch != HITCH_NONE)
        station->not_before = now + pause_after(station->run.hitch, now - station->hitch_since);
    if (g_queue_is_empty(&station->tasks))
        g_hash_table_remove(backlog->stations, station);
    else
        g_queue_push_tail_link(&backlog->turns, &station->turn);
}

void backlog_return(struct job *job, int64_t now, void (*orphaned)(void *, struct record *),
                    void *context)
{
    struct backlog *backlog = job->backlog;
    for (size_t i = 0; i < job->batch.count;) {
        struct station_queue *station = (struct station_queue *)job->batch.tasks[i]->run;
        bool awaited = i == 0 && job->kind == JOB_PATIENT;
        station->outlasted_a_wait =
            station->run.hitch == HITCH_LOCKED && (awaited || station->outlasted_a_wait);
        i += station->taken;
        return_station(backlog, station, now, orphaned, context);
    }
    arena_unref(job->batch.arena);
    backlog_unref(backlog);
}

int64_t backlog_advance(struct backlog *backlog, int32_t partition)
{
    struct partition_queue *queue = partition_at(backlog, partition);
    struct record *oldest = NULL;
    /* One that was empty, or that ended with its dead letter, has not been dropped yet. */
    while ((oldest = g_queue_peek_head(&queue->records)) != NULL && oldest->unfinished == 0)
        drop_record(backlog, oldest);
    int64_t resume_at = oldest != NULL ? oldest->offset : queue->read_until;
    if (resume_at == queue->resume_at)
        return -1;
    queue->resume_at = resume_at;
    return resume_at;
}

size_t backlog_kept(struct backlog *backlog, int32_t partition)
{
    return partition_at(backlog, partition)->kept;
}

struct backlog_summary backlog_summarise(const struct backlog *backlog, int64_t now)
{
    struct backlog_summary summary = {.oldest_arrival = INT64_MAX, .next_retry = INT64_MAX};
    GHashTableIter each;
    g_hash_table_iter_init(&each, backlog->stations);
    for (void *key = NULL; g_hash_table_iter_next(&each, &key, NULL);) {
        const struct station_queue *station = key;
        const struct queued_task *next = station->tasks.head->data;
        summary.waiting += station->tasks.length - station->taken;
        summary.oldest_arrival = MIN(summary.oldest_arrival, next->task.command->arrived_at);
        if (station->taken > 0) /* another thread is using its run */
            continue;
        summary.held += next->newer || station->run.hitch == HITCH_BUG;
        if (station->run.hitch != HITCH_NONE && station->not_before > now)
            summary.next_retry = MIN(summary.next_retry, station->not_before);
    }
    return summary;
}
