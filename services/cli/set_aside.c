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
#define LOCK_PATIENCE "lock_timeout=2s"

enum {
    TRIES_AT_LOCK = 10
};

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

/* Gives whether the worker has found this command at fault. Exits if the station is held by
 * something else, since a good command would then be refused for nothing. */
static bool check_hold(struct db *db, const struct sought *sought)
{
    size_t found =
        DB_QUEUE(db, SQL_FIND_HOLD, db_int_param(sought->run.station), db_id_param(sought->key));
    exchange_or_exit(db);
    const PGresult *hold = db_result(db, found);
    if (PQntuples(hold) == 0)
        return false;
    if (!id_equal(db_id(hold, 0, 0), sought->key))
        log_fatal("nothing was changed: another command holds the station", "key",
                  id_text(db_id(hold, 0, 0)).text);
    return db_bool(hold, 0, 1);
}

static _Noreturn void blame_lock(struct db *db, const struct run *run)
{
    size_t holder =
        DB_QUEUE(db, "SELECT station_lock_holder($1::integer)", db_int_param(run->station));
    exchange_or_exit(db);
    log_fatal("nothing was changed: the station is locked, and goes on by itself when that ends",
              "holder", db_text(db_result(db, holder), 0, 0));
}

/* Leaves the transaction open. A worker may have the lock for another long try at a command that is
 * at fault, so that try is cancelled. */
static void begin_locked(struct db *db, const struct run *run, bool at_fault)
{
    for (int tries = 1;; tries++) {
        db_queue(db, "BEGIN ISOLATION LEVEL READ COMMITTED", NULL, 0);
        DB_QUEUE(db, SQL_AWAIT_STATION, db_int_param(run->station));
        if (db_exchange(db, OPERATOR_TIMEOUT))
            return;
        if (db_fault(db)->kind != DB_LOCKED)
            exit_for_fault(db);
        if (!at_fault || tries == TRIES_AT_LOCK)
            blame_lock(db, run);
        DB_QUEUE(db, SQL_CANCEL_WORKER, db_int_param(run->station));
        exchange_or_exit(db);
    }
}

/* Counters that are behind the station's rows fail every command, and even a refusal. Gives whether
 * they were. A corrupt page may hide that, and must not stop the refusal. */
static bool mend_counters(struct db *db, const struct run *run, bool at_fault)
{
    begin_locked(db, run, at_fault);
    size_t moved = DB_QUEUE(db, SQL_CATCH_UP_COUNTERS, db_int_param(run->station));
    db_queue(db, "COMMIT", NULL, 0);
    if (db_exchange(db, OPERATOR_TIMEOUT))
        return PQntuples(db_result(db, moved)) > 0;
    if (db_fault(db)->kind != DB_DAMAGED)
        exit_for_fault(db);
    return false;
}

static void refuse(struct db *db, struct sought *sought, bool at_fault)
{
    struct batch batch = {.arena = sought->record->arena, .tasks = &sought->task, .count = 1};
    sought->task->run = &sought->run;
    begin_locked(db, &sought->run, at_fault);
    DB_QUEUE(db, SQL_FORGET_HOLD, db_int_param(sought->run.station), db_id_param(sought->key));
    if (!transaction_try(db, &batch, batch.tasks, 1, COMMAND_FAILED))
        log_fatal("the refusal may not have been stored; it is safe to run this again", "cause",
                  batch.fault.message);
}

static void log_reply(struct task *const *task)
{
    struct reply_log *reply_log = reply_log_new();
    reply_log_add(reply_log, task, 1, NULL);
    const char *cause = reply_log_close(reply_log, KAFKA_PATIENCE);
    if (cause != NULL)
        log_warning("this is stored, but not in Kafka: after a restore from an earlier backup, "
                    "the command would be tried again",
                    "cause", cause);
}

static void report(struct task *task)
{
    const char *operation = command_operation(task->command)->name;
    if (!outcome_is_new(&task->outcome)) {
        printf("The %s already has an outcome, so nothing was set aside.\n", operation);
        return;
    }
    log_reply(&task);
    printf("The %s is refused as COMMAND_FAILED, and is in the station's review queue.\n"
           "`sanad trace %s` shows it. If its worker is running, the station now goes on.\n",
           operation, id_text(id_of(task->command->key)).text);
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

    bool at_fault = check_hold(db, &sought);
    if (mend_counters(db, &sought.run, at_fault)) {
        puts(
            "The station's counters were behind its rows, which may be all that held it. They are\n"
            "mended, and nothing was set aside. Run `sanad verify`, and `sanad status` again.");
    } else {
        refuse(db, &sought, at_fault);
        report(sought.task);
    }
    record_unref(sought.record);
    return 0;
}
