#include "batches.h"

#include "api/operations.h"
#include "commands/apply.h"
#include "support/database.h"

/* Durability is not in question here, and a flush for every command would take seconds. */
#define SETTINGS BATCH_DB_SETTINGS " synchronous_commit=off"

static bool can_share(const struct task *task)
{
    return task != NULL && command_operation(task->command)->bulk == NULL;
}

void apply_in_batches(struct task **tasks, struct batching batching, struct arena *arena)
{
    g_autoptr(Db) db = db_new((struct db_options){
        .url = database_url("worker"), .application = "sanad-model-test", .settings = SETTINGS});
    g_autoptr(GRand) random = g_rand_new_with_seed(batching.seed);
    g_autoptr(Failures) failures = failures_new();
    struct batch batch = {.arena = arena, .locking = LOCK_SOON, .failures = failures};
    for (struct task **next = tasks; *next != NULL; next += batch.count) {
        size_t size = (size_t)g_rand_int_range(random, batching.least, batching.most + 1);
        batch.tasks = next;
        batch.count = 1;
        while (batch.count < size && can_share(*next) && can_share(next[batch.count]))
            batch.count++;
        batch_apply(db, &batch);
        assert_that((*next)->run->stall == STALL_NONE,
                    "SANAD_TEST_SEED=%u: the batch of %zu from step %td failed: %s", batching.seed,
                    batch.count, next - tasks + 1, batch.fault.message);
    }
}
