#include "worker/batch.h"

#include "base/log.h"
#include "service/metrics.h"
#include "worker/constraints.h"
#include "worker/transaction.h"

static bool any_live(struct task *const *tasks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tasks[i]->run->hitch == HITCH_NONE)
            return true;
    return false;
}

static void stop_runs(struct task *const *tasks, size_t count, enum hitch hitch)
{
    for (size_t i = 0; i < count; i++)
        if (tasks[i]->run->hitch == HITCH_NONE)
            tasks[i]->run->hitch = hitch;
}

static void note_success(const struct batch *batch, struct task *const *tasks, size_t count)
{
    int failures = *batch->failures_in_a_row;
    if (failures == 0 || failures > MOST_FAILURES_IN_A_ROW)
        return;
    for (size_t i = 0; i < count; i++)
        if (outcome_is_new(&tasks[i]->outcome) && tasks[i]->outcome.code == NULL)
            atomic_compare_exchange_strong(batch->failures_in_a_row, &failures, 0);
}

/* False only if the data is at fault. Any other fault says nothing about the commands, so their
 * runs stop, to be decided again later. */
static bool attempt(struct db *db, struct batch *batch, struct task *const *tasks, size_t count,
                    enum problem verdict)
{
    if (!any_live(tasks, count))
        return true;
    if (transaction_try(db, batch, tasks, count, verdict)) {
        metric_add(METRIC_batches_total, 1);
        note_success(batch, tasks, count);
        return true;
    }
    if (!any_live(tasks, count)) /* it only waited for a lock in vain */
        return true;
    metric_add(METRIC_database_faults_total, 1);
    batch->fault = *db_fault(db);
    if (batch->fault.kind == DB_BAD_DATA)
        return false;
    stop_runs(tasks, count, HITCH_PASSING);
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
    if (operation_is_internal(operation_of_kind(task->command->body_case)))
        return PROBLEM_NONE; /* money that a provider took is never refused */
    if (constraint_known(batch->fault.constraint))
        return constraint_refusal(batch->fault.constraint);
    if (*batch->failures_in_a_row < MOST_FAILURES_IN_A_ROW)
        return COMMAND_FAILED;
    *batch->failures_in_a_row = MOST_FAILURES_IN_A_ROW + 1;
    return PROBLEM_NONE;
}

static void apply_alone(struct db *db, struct batch *batch, struct task *const *task)
{
    if (attempt(db, batch, task, 1, PROBLEM_NONE)) /* once more, freshly loaded */
        return;
    enum problem verdict = verdict_for(batch, *task);
    if (verdict == PROBLEM_NONE || !attempt(db, batch, task, 1, verdict)) {
        log_failure(batch, *task, "a station is held until its fault is mended");
        (*task)->run->hitch = HITCH_BUG;
    } else if (verdict == COMMAND_FAILED && outcome_is_new(&(*task)->outcome)) {
        log_failure(batch, *task, "a command cannot be stored, and goes to review");
        ++*batch->failures_in_a_row;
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
