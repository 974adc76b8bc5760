#include "worker/worker.h"

#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"
#include "service/lane.h"
#include "service/service.h"
#include "service/timer.h"
#include "worker/holds.h"
#include "worker/intake.h"
#include "worker/outlet.h"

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
    struct part *part;
    struct intake *intake;
    struct outlet *outlet;
    struct lane *lanes[JOB_KINDS];
    struct timer *wake;
    size_t batch_size, writers;
    size_t shared_in_hand; /* commands in the shared jobs that are out */
    int64_t shared_started_at;
    struct failures *failures;
    struct holds *holds;
    GArray *witnesses;
    bool vouched; /* a hearing has been held since it joined its group */
    bool halted, rewound, database_is_up;
    int64_t database_heard_at, outage_logged_at;
};

/* A job on its lane. Without a job, it only probes the database. */
struct shift {
    struct errand errand;
    struct worker *worker;
    struct job *job;
    struct hearing hearing; /* with its own copy of the witnesses */
    bool since_joining, failed;
    struct db_fault fault;
};

static void probe(struct shift *shift, struct db *db)
{
    size_t verdict = hearing_queue(&shift->hearing, db);
    shift->failed = !db_exchange(db, 2 * SECOND);
    shift->fault = *db_fault(db);
    if (!shift->failed)
        hearing_take(&shift->hearing, db_result(db, verdict));
}

static void work_shift(struct errand *errand, struct db *db)
{
    struct shift *shift = (struct shift *)errand;
    if (shift->job == NULL) {
        probe(shift, db);
        return;
    }
    struct batch *batch = &shift->job->batch;
    batch->hearing = &shift->hearing;
    batch_apply(db, batch);
    outlet_reply(shift->worker->outlet, batch);
    shift->fault = batch->fault;
    for (size_t i = 0; i < batch->count; i++) {
        const struct task *task = batch->tasks[i];
        bool ends_run = i + 1 == batch->count || batch->tasks[i + 1]->run != task->run;
        shift->failed |= task->run->hitch == HITCH_PASSING || task->run->hitch == HITCH_SLOW;
        if (ends_run && task->run->hitch == HITCH_LOCKED)
            metric_add(METRIC_lock_misses_total, 1);
        if (task->outcome.status != 0)
            metrics_outcome(task->run->station_id, id_of(task->command->key),
                            command_operation(task->command), &task->outcome);
    }
}

static void note_database(struct worker *worker, const struct shift *shift, int64_t now)
{
    if (shift->failed && shift->fault.kind == DB_DEPLOYMENT)
        log_fatal("this worker cannot use the database", "sqlstate", shift->fault.sqlstate, "cause",
                  shift->fault.message);
    if (shift->failed && now - worker->outage_logged_at > 5 * SECOND) {
        worker->outage_logged_at = now;
        log_warning("PostgreSQL failed; commands wait and will be tried again", "sqlstate",
                    shift->fault.sqlstate, "cause", shift->fault.message);
    }
    /* An error with a SQLSTATE comes from a server that is there. */
    worker->database_is_up = !shift->failed || shift->fault.sqlstate[0] != '\0';
    worker->database_heard_at = now;
}

static void note_hearing(struct worker *worker, const struct shift *shift)
{
    const struct hearing *hearing = &shift->hearing;
    bool was_held = hearing->epoch != 0;
    worker->vouched |= was_held && shift->since_joining;
    if (!was_held || hearing->rewound == worker->rewound)
        return;
    worker->rewound = hearing->rewound;
    metric_set(METRIC_database_rewound, worker->rewound);
    if (worker->rewound)
        log_error("the database is older than what has been committed to it, as after a restore; "
                  "this worker has stopped until `sanad recover` is run");
    else
        log_info("the database is recovered, and this worker goes on");
}

static void bury(void *pointer, struct record *record)
{
    outlet_bury(((struct worker *)pointer)->outlet, record);
}

static void end_shift(struct errand *errand)
{
    g_autofree struct shift *shift = (struct shift *)errand;
    struct worker *worker = shift->worker;
    int64_t now = g_get_monotonic_time();
    note_database(worker, shift, now);
    note_hearing(worker, shift);
    if (shift->job != NULL) {
        const struct batch *batch = &shift->job->batch;
        witnesses_learn(worker->witnesses, &shift->hearing, batch->tasks, batch->count);
        if (shift->job->kind == JOB_SHARED)
            worker->shared_in_hand -= batch->count;
        outlet_reply_to_copies(worker->outlet, batch);
        backlog_return(shift->job, now, bury, worker);
    }
    g_free((void *)shift->hearing.witnesses);
    timer_after(worker->wake, 0);
}

static void start_shift(struct worker *worker, enum job_kind kind, struct job *job)
{
    struct shift *shift = g_new(struct shift, 1);
    *shift = (struct shift){.errand = {work_shift, end_shift}, .worker = worker, .job = job};
    shift->since_joining = intake_has_joined(worker->intake);
    shift->hearing.count = worker->witnesses->len;
    shift->hearing.witnesses =
        g_memdup2(worker->witnesses->data, worker->witnesses->len * sizeof(struct witness));
    lane_submit(worker->lanes[kind], &shift->errand);
}

static bool start_job(struct worker *worker, enum job_kind kind, int64_t now)
{
    if (worker->rewound)
        return false;
    struct job *job = backlog_take(intake_backlog(worker->intake), kind, worker->batch_size, now);
    if (job == NULL)
        return false;
    job->batch.failures = worker->failures;
    if (kind == JOB_SHARED) {
        worker->shared_in_hand += job->batch.count;
        worker->shared_started_at = now;
    }
    start_shift(worker, kind, job);
    return true;
}

/* A transaction costs as much as dozens of commands, so a second writer starts only for hundreds,
 * or to spare a quiet station the wait behind a full or a slow batch. */
static bool wants_shared_job(const struct worker *worker, int64_t now)
{
    size_t busy = lane_load(worker->lanes[JOB_SHARED]);
    if (busy == 0 || busy >= worker->writers)
        return busy == 0;
    size_t waiting = backlog_summarise(intake_backlog(worker->intake), now).waiting;
    return waiting >= WORTH_A_TRANSACTION || worker->shared_in_hand >= worker->batch_size ||
           now - worker->shared_started_at >= TICK;
}

static size_t threads_for(const struct worker *worker, enum job_kind kind)
{
    return kind == JOB_SHARED ? worker->writers : kind == JOB_BULK ? BULK_THREADS : 1;
}

static void hand_out_work(struct worker *worker, int64_t now)
{
    for (enum job_kind kind = JOB_PATIENT; kind < JOB_KINDS; kind++)
        while (lane_load(worker->lanes[kind]) < threads_for(worker, kind) &&
               start_job(worker, kind, now))
            ;
    while (wants_shared_job(worker, now) && start_job(worker, JOB_SHARED, now))
        ;
    bool just_joined = !worker->vouched && intake_has_joined(worker->intake);
    if (lane_load(worker->lanes[JOB_SHARED]) == 0 &&
        now - worker->database_heard_at > (just_joined ? TICK : PROBE_PERIOD))
        start_shift(worker, JOB_SHARED, NULL);
}

static bool is_idle(const struct worker *worker)
{
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++)
        if (lane_load(worker->lanes[kind]) > 0)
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

static void report(const struct worker *worker, const struct backlog_summary *summary)
{
    metric_set(METRIC_backlog_commands, (int64_t)summary->waiting);
    metric_set(METRIC_stations_held, (int64_t)summary->held);
    metric_set(METRIC_oldest_command_seconds,
               MAX(g_get_real_time() - summary->oldest_arrival, 0) / SECOND);
    part_set_ready(worker->part, worker->vouched && worker->database_is_up && !worker->halted &&
                                     !worker->rewound);
}

static void step(void *pointer)
{
    struct worker *worker = pointer;
    outlet_poll(worker->outlet);
    intake_poll(worker->intake);
    halt_after_failures(worker);

    int64_t now = g_get_monotonic_time();
    if (service_is_draining() && is_idle(worker))
        part_drained(
            worker->part); /* what is left is still in Kafka, for the partition's next owner */
    else if (!service_is_draining() && !worker->halted)
        hand_out_work(worker, now);
    if (!service_is_draining())
        holds_poll(worker->holds, worker->intake, now);

    struct backlog_summary summary = backlog_summarise(intake_backlog(worker->intake), now);
    report(worker, &summary);
    timer_after(worker->wake, MIN(summary.next_retry - now, TICK));
}

struct worker *worker_new(enum topic topic, const struct handler *handlers)
{
    struct worker *worker = g_new(struct worker, 1);
    *worker = (struct worker){.part = service_add_part(step, worker),
                              .outlet = outlet_new(topic),
                              .wake = timer_new(step, worker),
                              .witnesses = witnesses_new(),
                              .failures = failures_new(),
                              .batch_size = (size_t)setting_number(SETTING_BATCH_SIZE),
                              .writers = (size_t)setting_number(SETTING_WRITERS)};
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++)
        worker->lanes[kind] = lane_new(threads_for(worker, kind), DB_SETTINGS);
    worker->holds = holds_new(topic, worker->lanes[JOB_PATIENT]);
    worker->intake =
        intake_new(topic, handlers, (struct intake_owner){step, bury, worker, worker->witnesses});
    timer_after(worker->wake, 0);
    return worker;
}

void worker_free(struct worker *worker)
{
    for (enum job_kind kind = 0; kind < JOB_KINDS; kind++)
        lane_free(worker->lanes[kind]);
    outlet_free(worker->outlet);
    intake_free(worker->intake);
    holds_free(worker->holds);
    failures_free(worker->failures);
    timer_free(worker->wake);
    g_array_unref(worker->witnesses);
    g_free(worker);
}
