/* `sanad set-aside`: refuses a waiting command as its worker would one that cannot be stored. The
 * worker then finds the receipt, and goes on without running the command's rule. */
#include "base/log.h"
#include "cli.sql.h"
#include "cli/cli.h"
#include "cli/reply_log.h"
#include "commands.sql.h"
#include "commands/rules.h"
#include "commands/transaction.h"
#include "kafka/observer.h"
#include "worker/record.h"

#define KAFKA_PATIENCE (20 * SECOND)
/* Longer than a worker's own try at the command may keep the lock. */
#define LOCK_PATIENCE "lock_timeout=70s statement_timeout=80s"

struct sought {
    struct run run;
    struct id key;
    struct record *record; /* once found */
    struct task *task;
};

static void look_in_record(struct sought *sought, enum topic topic, const struct topic_record *read)
{
    if (read->value.len == 0 ||
        memmem(read->value.data, read->value.len, sought->key.bytes, ID_BYTES) == NULL)
        return;
    struct record *record =
        record_decode(rules_for(topic), read->partition, read->offset, read->value);
    for (size_t i = 0; i < record->task_count; i++)
        if (id_equal(id_of(record->commands->station_id), sought->run.station_id) &&
            id_equal(id_of(record->tasks[i].task.command->key), sought->key)) {
            sought->record = record;
            sought->task = &record->tasks[i].task;
            return;
        }
    record_unref(record);
}

static void look_in_topic(struct sought *sought, enum topic topic)
{
    g_autoptr(GError) error = NULL;
    struct observer *observer = observer_new(topic, topics[topic].workers, KAFKA_PATIENCE);
    g_autoptr(GArray) spans = observer_unfinished(observer, NULL, &error);
    for (unsigned i = 0; error == NULL && sought->task == NULL && i < spans->len; i++) {
        observer_start(observer, g_array_index(spans, struct span, i));
        for (const struct topic_record *read;
             sought->task == NULL && (read = observer_next(observer, &error)) != NULL;)
            look_in_record(sought, topic, read);
    }
    if (error != NULL)
        log_fatal("cannot read from Kafka; nothing was changed", "cause", error->message);
    observer_free(observer);
}

static _Noreturn void blame_lock(struct db *db, const struct run *run)
{
    size_t holder =
        DB_QUEUE(db, "SELECT station_lock_holder($1::integer)", db_int_param(run->station));
    exchange_or_exit(db);
    log_fatal("nothing was changed: the station is locked, and goes on by itself when that ends",
              "holder", db_text(db_result(db, holder), 0, 0));
}

/* Leaves the transaction open. Gives whether the station's counters were behind its rows, which
 * would stop even a refusal. */
static bool lock_and_catch_up(struct db *db, const struct run *run)
{
    db_queue(db, "BEGIN ISOLATION LEVEL READ COMMITTED", NULL, 0);
    DB_QUEUE(db, SQL_AWAIT_STATION, db_int_param(run->station));
    size_t moved = DB_QUEUE(db, SQL_CATCH_UP_COUNTERS, db_int_param(run->station));
    if (db_exchange(db, OPERATOR_PATIENCE))
        return PQntuples(db_result(db, moved)) > 0;
    if (db_fault(db)->kind == DB_LOCKED)
        blame_lock(db, run);
    exit_for_fault(db);
}

static void refuse(struct db *db, struct sought *sought)
{
    struct batch batch = {.arena = sought->record->arena, .tasks = &sought->task, .count = 1};
    sought->task->run = &sought->run;
    bool counters_moved = lock_and_catch_up(db, &sought->run);
    if (!transaction_try(db, &batch, batch.tasks, 1, COMMAND_FAILED))
        log_fatal("the refusal may not have been stored; it is safe to run this again", "cause",
                  batch.fault.message);
    if (counters_moved)
        puts(
            "The station's counters were behind its rows, and have caught up. Run `sanad verify`.");
}

static void reply_log(struct task *const *task)
{
    struct reply_log *reply_log = reply_log_new();
    reply_log_add(reply_log, task, 1, NULL);
    const char *cause = reply_log_close(reply_log, KAFKA_PATIENCE);
    if (cause != NULL)
        log_warning("this is stored, but not in Kafka: after a restore from an earlier backup, "
                    "the command would be tried again",
                    "cause", cause);
}

int run_set_aside(const struct options *options)
{
    struct sought sought = {.key = id_option("KEY", options->operand)};
    g_autoptr(Db) db = open_database(PLAN_BY_KEY " " LOCK_PATIENCE);
    if (awaits_recovery(db))
        log_fatal("the database has lost commits: run `sanad recover` first");
    const PGresult *station = find_stations(db, options);
    sought.run = (struct run){db_int(station, 0, 0), db_id(station, 0, 1), STALL_NONE};
    for (enum topic topic = 0; sought.task == NULL && topic < (enum topic)COMMAND_TOPICS; topic++)
        look_in_topic(&sought, topic);
    if (sought.task == NULL)
        log_fatal("no command with this key is waiting at this station; `sanad trace KEY` shows "
                  "whether it has an outcome");

    refuse(db, &sought);
    const char *operation = command_operation(sought.task->command)->name;
    if (outcome_is_new(&sought.task->outcome)) {
        reply_log(&sought.task);
        printf("The %s is refused as COMMAND_FAILED, and is in the station's review queue.\n"
               "The station goes on within a few seconds.\n",
               operation);
    } else {
        printf("The %s already has an outcome, so nothing was set aside.\n", operation);
    }
    record_unref(sought.record);
    return 0;
}
