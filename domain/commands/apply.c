#include "commands/apply.h"

#include "api/feature.h"
#include "base/log.h"
#include "commands/transaction.h"
#include "service/metrics.h"

static bool any_live(struct task *const *tasks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tasks[i]->run->stall == STALL_NONE)
            return true;
    return false;
}

static void stop_runs(struct task *const *tasks, size_t count, enum stall stall)
{
    for (size_t i = 0; i < count; i++)
        if (tasks[i]->run->stall == STALL_NONE)
            tasks[i]->run->stall = stall;
}

static void note_successes(const struct batch *batch, struct task *const *tasks, size_t count)
{
    const struct run *noted = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct outcome *outcome = &tasks[i]->outcome;
        if (tasks[i]->run == noted || !outcome_is_new(outcome) || outcome->code != NULL)
            continue;
        noted = tasks[i]->run;
        failures_note_success(batch->failures, noted->station);
    }
}

static bool halving_may_help(const struct batch *batch)
{
    enum db_fault_kind kind = batch->fault.kind;
    return kind == DB_BAD_DATA || kind == DB_DAMAGED ||
           (kind == DB_TIMED_OUT && batch->kind == BATCH_BULK);
}

/* False if some of the commands may pass without the others. Any other fault says nothing about
 * them, so their runs stop, to be decided again later. */
static bool attempt(struct db *db, struct batch *batch, struct task *const *tasks, size_t count,
                    enum problem verdict)
{
    if (!any_live(tasks, count))
        return true;
    if (transaction_try(db, batch, tasks, count, verdict)) {
        metric_add(METRIC_batches_total, 1);
        note_successes(batch, tasks, count);
        return true;
    }
    if (!any_live(tasks, count)) /* it only waited for a lock in vain */
        return true;
    metric_add(METRIC_database_faults_total, 1);
    if (halving_may_help(batch))
        return false;
    stop_runs(tasks, count, batch->fault.kind == DB_TIMED_OUT ? STALL_SLOW : STALL_TRANSIENT);
    return true;
}

static void log_failure(const struct batch *batch, const struct task *task, const char *message)
{
    log_error(message, "station", id_text(task->run->station_id).text, "key",
              id_text(id_of(task->command->key)).text, "sqlstate", batch->fault.sqlstate, "cause",
              batch->fault.message);
}

/* The refusal that a command deserves for failing on its own; none if the fault may be ours. */
static enum problem verdict_for(const struct batch *batch, const struct task *task)
{
    if (operation_is_internal(command_operation(task->command)))
        return PROBLEM_NONE; /* money that a provider took is never refused */
    if (command_operation(task->command)->chunked)
        return PROBLEM_NONE; /* nor is what may be partly done */
    if (batch->fault.kind != DB_BAD_DATA)
        return PROBLEM_NONE;
    if (batch->fault.constraint[0] != '\0')
        return constraint_refusal(batch->fault.constraint);
    return failures_allow_another(batch->failures, task->run->station) ? COMMAND_FAILED
                                                                       : PROBLEM_NONE;
}

static void apply_alone(struct db *db, struct batch *batch, struct task *const *task)
{
    if (attempt(db, batch, task, 1, PROBLEM_NONE)) /* once more, freshly loaded */
        return;
    enum problem verdict = verdict_for(batch, *task);
    if (verdict == IDEMPOTENCY_KEY_REUSED) { /* no receipt can be kept under that key */
        (*task)->outcome = outcome_unstored(verdict);
    } else if (verdict == PROBLEM_NONE || !attempt(db, batch, task, 1, verdict)) {
        log_failure(batch, *task, "a station is held until its fault is mended");
        (*task)->run->stall = STALL_BUG;
    } else if (verdict == COMMAND_FAILED && outcome_is_new(&(*task)->outcome)) {
        log_failure(batch, *task, "a command cannot be stored, and goes to review");
        failures_note(batch->failures, (*task)->run->station);
    }
}

static void apply_halving(struct db *db, struct batch *batch, struct task *const *tasks,
                          size_t count)
{
    if (attempt(db, batch, tasks, count, PROBLEM_NONE))
        return;
    if (count == 1) {
        apply_alone(db, batch, tasks);
        return;
    }
    apply_halving(db, batch, tasks, count / 2);
    apply_halving(db, batch, tasks + count / 2, count - count / 2);
}

void batch_apply(struct db *db, struct batch *batch)
{
    apply_halving(db, batch, batch->tasks, batch->count);
}
