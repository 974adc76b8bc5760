#include "commands/transaction.h"

#include "base/log.h"
#include "base/times.h"
#include "books/store.h"
#include "commands.sql.h"
#include "commands/receipts.h"
#include "db/faults.h"
#include "service/metrics.h"

#include <stdatomic.h>

/* Each is a little longer than the server's own timeout, and only for a server that is lost. */
#define EXCHANGE_TIMEOUT (35 * SECOND)
#define BULK_TIMEOUT (905 * SECOND)

#define BULK_SETTINGS                                                          \
    "statement_timeout=15min work_mem=64MB plan_cache_mode=force_custom_plan " \
    "enable_seqscan=on enable_bitmapscan=on enable_hashjoin=on enable_mergejoin=on enable_sort=on"

/* What one transaction may cost the worker. One bulk transaction at a time may be large, which is
 * enough for the longest bank statement, or to walk fifty thousand of an account's documents. */
enum {
    BYTES_PER_TASK = 1024, /* as a rule */
    ORDINARY_BYTES = 8 * 1024 * 1024,
    MOST_BYTES_PER_TASK = 6 * 1024, /* on top of that */
    LARGE_BYTES = 48 * 1024 * 1024,
    MOST_LINKS_WALKED = 4000000,
};

struct transaction;

static _Atomic(const struct transaction *) large_transaction;

struct transaction {
    struct db *db;
    struct batch *batch;
    struct task *const *tasks;
    size_t count;
    struct books *books;
};

static bool is_live(const struct task *task)
{
    return task->run->stall == STALL_NONE;
}

static bool starts_run(const struct transaction *transaction, size_t i)
{
    struct task *const *tasks = transaction->tasks;
    return is_live(tasks[i]) && (i == 0 || tasks[i]->run != tasks[i - 1]->run);
}

static void end_frozen_holder(struct db *db, const struct run *run)
{
    size_t ended = DB_QUEUE(db, SQL_END_FROZEN_HOLDER, db_int_param(run->station));
    if (!db_exchange(db, EXCHANGE_TIMEOUT) || PQntuples(db_result(db, ended)) == 0)
        return;
    metric_add(METRIC_backends_ended_total, 1);
    log_warning("ended the backend of a frozen worker", "station", id_text(run->station_id).text);
}

static const struct run *first_live_run(const struct transaction *transaction)
{
    size_t i = 0;
    while (!is_live(transaction->tasks[i]))
        i++;
    return transaction->tasks[i]->run;
}

/* Queues for the lock, so that a busy worker cannot starve this one. The wait is shorter if other
 * stations share the batch, since they wait too. */
static void queue_for_station(struct db *db, const struct run *run, bool shares_batch)
{
    DB_QUEUE(db, SQL_SET_LOCALLY,
             db_text_param(shares_batch ? "lock_timeout=50ms" : "lock_timeout=200ms"));
    DB_QUEUE(db, SQL_AWAIT_STATION, db_int_param(run->station));
    DB_QUEUE(db, SQL_SET_LOCALLY, db_text_param(BATCH_LOCK_TIMEOUT));
}

static size_t queue_tries(const struct transaction *transaction)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    struct db_array stations = db_array_in(buffer, DB_INT8);
    for (size_t i = 0; i < transaction->count; i++)
        if (starts_run(transaction, i))
            db_array_add_int(&stations, transaction->tasks[i]->run->station);
    return DB_QUEUE(transaction->db, SQL_TRY_STATIONS, db_array_param(&stations));
}

/* Without a result, none was won. */
static void note_misses(const struct transaction *transaction, const PGresult *won)
{
    int row = 0;
    for (size_t i = 0; i < transaction->count; i++)
        if (starts_run(transaction, i) && (won == NULL || !db_bool(won, row++, 0)))
            transaction->tasks[i]->run->stall = STALL_LOCKED;
}

/* It has a round trip of its own, so that nothing is loaded for a station that was missed. It waits
 * only while it holds no lock, so batches cannot deadlock. */
static bool lock(const struct transaction *transaction)
{
    struct db *db = transaction->db;
    enum locking locking = transaction->batch->locking;
    const struct run *first = first_live_run(transaction);
    if (locking != LOCK_IF_FREE)
        queue_for_station(db, first, first != transaction->tasks[transaction->count - 1]->run);
    size_t won = queue_tries(transaction);
    if (db_exchange(db, EXCHANGE_TIMEOUT)) {
        note_misses(transaction, db_result(db, won));
        return true;
    }
    if (locking != LOCK_IF_FREE && db_fault(db)->kind == DB_LOCKED) {
        note_misses(transaction, NULL);
        if (locking == LOCK_OR_END_HOLDER)
            end_frozen_holder(db, first);
    }
    return false;
}

static bool check_witnesses_and_lock(const struct transaction *transaction,
                                     struct witness_check *witness_check)
{
    size_t verdict = witness_check_queue(witness_check, transaction->db);
    if (!lock(transaction))
        return false;
    witness_check_take(witness_check, db_result(transaction->db, verdict));
    for (size_t i = 0; witness_check->rewound && i < transaction->count; i++)
        transaction->tasks[i]->run->stall = STALL_REWOUND;
    return true;
}

static bool begin(const struct transaction *transaction)
{
    if (!db_in_transaction(transaction->db)) /* as it is when an operator opens a station */
        db_queue(transaction->db, "BEGIN ISOLATION LEVEL READ COMMITTED", NULL, 0);
    struct witness_check *witness_check = transaction->batch->witness_check;
    return witness_check == NULL ? lock(transaction)
                                 : check_witnesses_and_lock(transaction, witness_check);
}

static bool load_wanted(const struct transaction *transaction)
{
    struct load load = store_queue_load(transaction->db, transaction->books);
    if (!db_exchange(transaction->db, EXCHANGE_TIMEOUT))
        return false;
    metric_add(METRIC_loads_total, 1);
    store_take_load(transaction->db, &load, transaction->books);
    return true;
}

static bool may_be_large(const struct transaction *transaction)
{
    const struct transaction *holder = NULL;
    return transaction->batch->kind == BATCH_BULK &&
           (atomic_compare_exchange_strong(&large_transaction, &holder, transaction) ||
            holder == transaction);
}

static bool is_past_every_limit(const struct transaction *transaction)
{
    struct books_cost cost = books_cost(transaction->books);
    return cost.bytes > LARGE_BYTES || cost.links_walked > MOST_LINKS_WALKED;
}

static bool is_too_large(const struct transaction *transaction)
{
    size_t ordinary = ORDINARY_BYTES + transaction->count * MOST_BYTES_PER_TASK;
    return is_past_every_limit(transaction) ||
           (books_cost(transaction->books).bytes > ordinary && !may_be_large(transaction));
}

static bool decide_each(const struct transaction *transaction, enum problem verdict)
{
    for (size_t i = 0; i < transaction->count; i++) {
        if (is_live(transaction->tasks[i]))
            task_decide(transaction->books, transaction->tasks[i], verdict);
        if (is_too_large(transaction))
            return false;
    }
    return true;
}

/* A command that is tried alone may be one whose rows cannot be read, so nothing is loaded for its
 * rule until it is known to need its rule. */
static bool decide(const struct transaction *transaction, enum problem verdict)
{
    bool suspect = verdict != PROBLEM_NONE ||
                   (transaction->count == 1 && transaction->batch->kind == BATCH_BULK);
    for (size_t i = 0; i < transaction->count; i++)
        if (is_live(transaction->tasks[i]))
            task_prefetch(transaction->books, transaction->tasks[i], !suspect);
    while (books_want_rows(transaction->books))
        if (!load_wanted(transaction) || !decide_each(transaction, verdict))
            return false;
    return true;
}

static bool write_and_commit(const struct transaction *transaction)
{
    store_queue_save(transaction->db, transaction->books);
    const struct task *first = transaction->tasks[0];
    const struct operation *operation = command_operation(first->command);
    bool bulk =
        operation->bulk != NULL && outcome_is_new(&first->outcome) && first->outcome.code == NULL;
    if (bulk) {
        DB_QUEUE(transaction->db, SQL_SET_LOCALLY, db_text_param(BULK_SETTINGS));
        operation->bulk(transaction->db, first->run->station, first->command);
    }
    db_queue(transaction->db, "COMMIT", NULL, 0);
    return db_exchange(transaction->db, bulk ? BULK_TIMEOUT : EXCHANGE_TIMEOUT);
}

/* The books are about to be freed. */
static void keep_outcomes(const struct transaction *transaction)
{
    struct arena *arena = transaction->batch->arena;
    for (size_t i = 0; i < transaction->count; i++) {
        struct outcome *outcome = &transaction->tasks[i]->outcome;
        if (!is_live(transaction->tasks[i]) || !outcome->stored)
            continue;
        outcome->code = arena_text(arena, outcome->code);
        outcome->answer.data = arena_copy(arena, outcome->answer.data, outcome->answer.len);
    }
}

/* What is too large is treated as what is too slow: it moves to a bulk thread, and is halved there.
 * A single command that no transaction could hold is at fault. */
static enum db_fault_kind fault_for_size(const struct transaction *transaction)
{
    if (transaction->count == 1 && is_past_every_limit(transaction))
        return DB_BAD_DATA;
    bool awaits_its_turn =
        transaction->batch->kind == BATCH_BULK && !is_past_every_limit(transaction);
    return awaits_its_turn ? DB_PASSING : DB_TIMED_OUT;
}

/* The transaction is still open only if it was stopped for its size. */
static struct db_fault give_up(const struct transaction *transaction)
{
    if (!db_in_transaction(transaction->db))
        return *db_fault(transaction->db);
    db_queue(transaction->db, "ROLLBACK", NULL, 0);
    if (!db_exchange(transaction->db, EXCHANGE_TIMEOUT))
        return *db_fault(transaction->db);
    struct db_fault fault = db_fault_saying(fault_for_size(transaction),
                                            "more rows are needed than one transaction may hold");
    g_strlcpy(fault.sqlstate, "54000", sizeof fault.sqlstate); /* program_limit_exceeded */
    return fault;
}

bool transaction_try(struct db *db, struct batch *batch, struct task *const *tasks, size_t count,
                     enum problem verdict)
{
    g_autoptr(Books) books = books_new(count * BYTES_PER_TASK);
    const struct transaction transaction = {db, batch, tasks, count, books};
    bool committed =
        begin(&transaction) && decide(&transaction, verdict) && write_and_commit(&transaction);
    if (committed) {
        keep_outcomes(&transaction);
    } else {
        batch->fault = give_up(&transaction);
        for (size_t i = 0; i < count; i++)
            tasks[i]->outcome = (struct outcome){0};
    }
    atomic_compare_exchange_strong(&large_transaction, &(const struct transaction *){&transaction},
                                   NULL);
    return committed;
}
