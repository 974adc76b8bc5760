/* Linked into a copy of sanad-payment with --wrap, this makes the classic mistake: when PostgreSQL
 * does not answer, it says that the commands failed. Nothing shows until a COMMIT's reply is lost.
 */
#include "api/problems.h"
#include "commands/apply.h"

void __real_batch_apply(struct db *db, struct batch *batch);
void __wrap_batch_apply(struct db *db, struct batch *batch);

void __wrap_batch_apply(struct db *db, struct batch *batch)
{
    __real_batch_apply(db, batch);
    for (size_t i = 0; i < batch->count; i++) {
        struct task *task = batch->tasks[i];
        if (task->run->stall == STALL_TRANSIENT && task->outcome.status == 0)
            task->outcome = outcome_unstored(COMMAND_FAILED);
    }
}
