#include "worker/worker.h"

#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"
#include "service/pool.h"
#include "service/service.h"
#include "service/timer.h"
#include "worker/fetcher.h"
#include "worker/holds.h"
#include "worker/replier.h"

#define TICK (100 * MILLISECOND)
/* An idle worker asks PostgreSQL this often whether it is there, with all its commits. */
#define PROBE_PERIOD SECOND

/* Under any other role, row-level security would make every station look as if it did not exist. */
#define DB_SETTINGS "role=sanad_worker " BATCH_DB_SETTINGS

/* At the month's end many stations close at once. */
enum {
    BULK_THREADS = 4
};
enum {
    WORTH_A_TRANSACTION = 256
};

struct worker {
    const struct rules *rules;
    struct part *part;
    struct fetcher *fetcher;
    struct replier *replier;
    struct pool *pools[BATCH_KINDS];
    struct timer *wake;
    size_t batch_size, writers, bulk_threads;
    size_t shared_in_flight; /* commands in the shared batches that are out */
    int64_t shared_started_at;
    struct failures *failures;
    struct holds *holds;
    GArray *witnesses;
    bool checked_since_joining; /* the database was checked for lost commits since it joined its
                                   group */
    bool halted, rewound, database_is_up;
    int64_t database_heard_at, outage_logged_at;
    struct backlog_summary summary; /* the latest */
};

/* Those of this process, which has one set of gauges for them all. */
static GSList *workers;

/* A batch on its pool. Without a batch, it only probes the database. */
struct batch_job {
    struct job base;
    struct worker *worker;
    struct batch *batch;
    struct witness_check witness_check; /* with its own copy of the witnesses */
    bool since_joining, failed;
    struct db_fault fault;
};

static void probe(struct batch_job *job, struct db *db)
{
    size_t verdict = witness_check_queue(&job->witness_check, db);
    job->failed = !db_exchange(db, 2 * SECOND);
    job->fault = *db_fault(db);
    if (!job->failed)
        witness_check_take(&job->witness_check, db_result(db, verdict));
}

static void work_job(struct job *base, struct db *db)
{
    struct batch_job *job = (struct batch_job *)base;
    if (job->batch == NULL) {
        probe(job, db);
        return;
    }
    struct batch *batch = job->batch;
    batch->witness_check = &job->witness_check;
    job->worker->rules->apply(db, batch);
    replier_reply(job->worker->replier, batch);
    job->fault = batch->fault;
    for (size_t i = 0; i < batch->count; i++) {
        const struct task *task = batch->tasks[i];
        bool ends_run = i + 1 == batch->count || batch->tasks[i + 1]->run != task->run;
        job->failed |= task->run->stall == STALL_TRANSIENT || task->run->stall == STALL_SLOW;
        if (ends_run && task->run->stall == STALL_LOCKED)
            metric_add(METRIC_lock_misses_total, 1);
    }
}

static void note_database(struct worker *worker, const struct batch_job *job, int64_t now)
{
    if (job->failed && job->fault.kind == DB_DEPLOYMENT)
        log_fatal("this worker cannot use the database", "sqlstate", job->fault.sqlstate, "cause",
                  job->fault.message);
    if (job->failed && now - worker->outage_logged_at > 5 * SECOND) {
        worker->outage_logged_at = now;
        log_warning("PostgreSQL failed; commands wait and will be tried again", "sqlstate",
                    job->fault.sqlstate, "cause", job->fault.message);
    }
    /* An error with a SQLSTATE comes from a server that is there. */
    worker->database_is_up = !job->failed || job->fault.sqlstate[0] != '\0';
    worker->database_heard_at = now;
}

static void note_witness_check(struct worker *worker, const struct batch_job *job)
{
    const struct witness_check *witness_check = &job->witness_check;
    bool was_checked = witness_check->epoch != 0;
    worker->checked_since_joining |= was_checked && job->since_joining;
    if (!was_checked || witness_check->rewound == worker->rewound)
        return;
    worker->rewound = witness_check->rewound;
    if (worker->rewound)
        log_error("the database is older than what has been committed to it, as after a restore; "
                  "this worker has stopped until `sanad recover` is run");
    else
        log_info("the database is recovered, and this worker goes on");
}

static void add_dead_letter(void *pointer, struct record *record)
{
    replier_add_dead_letter(((struct worker *)pointer)->replier, record);
}

static void end_job(struct job *base)
{
    g_autofree struct batch_job *job = (struct batch_job *)base;
    struct worker *worker = job->worker;
    int64_t now = g_get_monotonic_time();
    note_database(worker, job, now);
    note_witness_check(worker, job);
    if (job->batch != NULL) {
        const struct batch *batch = job->batch;
        witnesses_learn(worker->witnesses, &job->witness_check, batch->tasks, batch->count);
        if (job->batch->kind == BATCH_SHARED)
            worker->shared_in_flight -= batch->count;
        replier_reply_to_copies(worker->replier, batch);
        backlog_return(job->batch, now, add_dead_letter, worker);
    }
    g_free((void *)job->witness_check.witnesses);
    timer_after(worker->wake, 0);
}

static void submit_job(struct worker *worker, enum batch_kind kind, struct batch *batch)
{
    struct batch_job *job = g_new(struct batch_job, 1);
    *job = (struct batch_job){.base = {work_job, end_job}, .worker = worker, .batch = batch};
    job->since_joining = fetcher_has_joined(worker->fetcher);
    job->witness_check.count = worker->witnesses->len;
    job->witness_check.witnesses =
        g_memdup2(worker->witnesses->data, worker->witnesses->len * sizeof(struct witness));
    pool_submit(worker->pools[kind], &job->base);
}

static bool start_batch(struct worker *worker, enum batch_kind kind, int64_t now)
{
    if (worker->rewound)
        return false;
    struct batch *batch =
        backlog_take(fetcher_backlog(worker->fetcher), kind, worker->batch_size, now);
    if (batch == NULL)
        return false;
    batch->failures = worker->failures;
    if (kind == BATCH_SHARED) {
        worker->shared_in_flight += batch->count;
        worker->shared_started_at = now;
    }
    submit_job(worker, kind, batch);
    return true;
}

/* A transaction costs as much as dozens of commands, so a second writer starts only for hundreds,
 * or to spare a quiet station the wait behind a full or a slow batch. */
static bool wants_shared_batch(const struct worker *worker, int64_t now)
{
    size_t busy = pool_load(worker->pools[BATCH_SHARED]);
    if (busy == 0 || busy >= worker->writers)
        return busy == 0;
    size_t waiting = backlog_summarise(fetcher_backlog(worker->fetcher), now).waiting;
    return waiting >= WORTH_A_TRANSACTION || worker->shared_in_flight >= worker->batch_size ||
           now - worker->shared_started_at >= TICK;
}

static size_t threads_for(const struct worker *worker, enum batch_kind kind)
{
    return kind == BATCH_SHARED ? worker->writers : kind == BATCH_BULK ? worker->bulk_threads : 1;
}

static void hand_out_work(struct worker *worker, int64_t now)
{
    for (enum batch_kind kind = 0; kind < BATCH_KINDS; kind++)
        while (kind != BATCH_SHARED && pool_load(worker->pools[kind]) < threads_for(worker, kind) &&
               start_batch(worker, kind, now))
            ;
    while (wants_shared_batch(worker, now) && start_batch(worker, BATCH_SHARED, now))
        ;
    bool just_joined = !worker->checked_since_joining && fetcher_has_joined(worker->fetcher);
    if (pool_load(worker->pools[BATCH_SHARED]) == 0 &&
        now - worker->database_heard_at > (just_joined ? TICK : PROBE_PERIOD))
        submit_job(worker, BATCH_SHARED, NULL);
}

static bool is_idle(const struct worker *worker)
{
    for (enum batch_kind kind = 0; kind < BATCH_KINDS; kind++)
        if (pool_load(worker->pools[kind]) > 0)
            return false;
    return true;
}

/* It stays up, because a restart would refuse a few more each time. */
static void halt_after_failures(struct worker *worker)
{
    if (worker->halted || !failures_are_widespread(worker->failures))
        return;
    worker->halted = true;
    metric_set(METRIC_halted, 1);
    log_error("commands have failed at too many stations in a row; this worker is halted until it "
              "is restarted");
}

static void set_gauges(void)
{
    int64_t now = g_get_real_time();
    struct backlog_summary all = {.oldest_arrival = now};
    bool rewound = false;
    for (const GSList *each = workers; each != NULL; each = each->next) {
        const struct worker *worker = each->data;
        all.waiting += worker->summary.waiting;
        all.held += worker->summary.held;
        all.oldest_arrival = MIN(all.oldest_arrival, worker->summary.oldest_arrival);
        rewound |= worker->rewound;
    }
    metric_set(METRIC_backlog_commands, (int64_t)all.waiting);
    metric_set(METRIC_stations_held, (int64_t)all.held);
    metric_set(METRIC_oldest_command_seconds, (now - all.oldest_arrival) / SECOND);
    metric_set(METRIC_database_rewound, rewound);
}

static void report(struct worker *worker, const struct backlog_summary *summary)
{
    worker->summary = *summary;
    set_gauges();
    part_set_ready(worker->part, worker->checked_since_joining && worker->database_is_up &&
                                     !worker->halted && !worker->rewound);
}

static void step(void *pointer)
{
    struct worker *worker = pointer;
    replier_poll(worker->replier);
    fetcher_poll(worker->fetcher);
    halt_after_failures(worker);

    int64_t now = g_get_monotonic_time();
    if (service_is_draining() && is_idle(worker))
        part_drained(
            worker->part); /* what is left is still in Kafka, for the partition's next owner */
    else if (!service_is_draining() && !worker->halted)
        hand_out_work(worker, now);
    if (!service_is_draining())
        holds_poll(worker->holds, worker->fetcher, now);

    struct backlog_summary summary = backlog_summarise(fetcher_backlog(worker->fetcher), now);
    report(worker, &summary);
    timer_after(worker->wake, MIN(summary.next_retry - now, TICK));
}

static struct worker *open_worker(const struct rules *rules, size_t writers, size_t bulk_threads)
{
    struct worker *worker = g_new(struct worker, 1);
    *worker = (struct worker){.part = service_add_part(step, worker),
                              .replier = replier_new(rules->topic),
                              .rules = rules,
                              .wake = timer_new(step, worker),
                              .witnesses = witnesses_new(),
                              .failures = failures_new(),
                              .batch_size = (size_t)setting_number(SETTING_BATCH_SIZE),
                              .writers = writers,
                              .bulk_threads = bulk_threads,
                              .summary.oldest_arrival = INT64_MAX};
    workers = g_slist_prepend(workers, worker);
    for (enum batch_kind kind = 0; kind < BATCH_KINDS; kind++)
        worker->pools[kind] = pool_new(threads_for(worker, kind), DB_SETTINGS);
    worker->holds = holds_new(rules, worker->pools[BATCH_RETRY]);
    worker->fetcher = fetcher_new(
        rules, (struct fetcher_owner){step, add_dead_letter, worker, worker->witnesses});
    service_show_metrics(rules->render_metrics, NULL);
    timer_after(worker->wake, 0);
    return worker;
}

struct worker *worker_new(const struct rules *rules)
{
    return open_worker(rules, (size_t)setting_number(SETTING_WRITERS), BULK_THREADS);
}

struct worker *worker_new_small(const struct rules *rules)
{
    return open_worker(rules, 1, 1);
}

void worker_free(struct worker *worker)
{
    workers = g_slist_remove(workers, worker);
    for (enum batch_kind kind = 0; kind < BATCH_KINDS; kind++)
        pool_free(worker->pools[kind]);
    replier_free(worker->replier);
    fetcher_free(worker->fetcher);
    holds_free(worker->holds);
    failures_free(worker->failures);
    timer_free(worker->wake);
    g_array_unref(worker->witnesses);
    g_free(worker);
}
