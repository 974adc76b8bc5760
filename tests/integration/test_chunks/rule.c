#include "rule.h"

#include "api/request.h"
#include "books/decision.h"
#include "commands/apply.h"
#include "support/database.h"

const struct operation *__real_command_operation(const Sanad__Command *command);
const struct operation *__wrap_command_operation(const Sanad__Command *command);

/* It keeps its place in the `opening_balance` of a subscriber under the command's own key. */
static enum problem decide_in_chunks(struct decision *decision)
{
    struct subscriber *run = FIND(decision, subscriber, decision->key);
    if (run == NULL)
        run = ADD(decision, subscriber, .id = decision->key, .name = "Run");
    for (int done = 0; done < CHUNK && run->opening_balance < DOCUMENTS; done++) {
        struct decision part =
            decision_about(decision, (struct id){{(uint8_t)++run->opening_balance}});
        (void)ADD(&part, subscriber, .id = part.key, .name = "Part");
    }
    decision->has_more_chunks = run->opening_balance < DOCUMENTS;
    Sanad__Refusal nothing = SANAD__REFUSAL__INIT;
    return give_answer(decision, &nothing.base);
}

const struct operation *__wrap_command_operation(const Sanad__Command *command)
{
    static struct operation in_chunks;
    in_chunks = *__real_command_operation(command);
    in_chunks.decide = decide_in_chunks;
    in_chunks.chunked = true;
    return &in_chunks;
}

static struct id id_from(const char *uuid)
{
    struct id id = NO_ID;
    assert_true(id_parse(uuid, strlen(uuid), &id));
    return id;
}

int apply_once(int station, const char *station_id, const char *key, bool by_stranger)
{
    g_autoptr(Arena) arena = arena_new(4096);
    g_autoptr(json_t) body = json_pack("{ss}", "name", "Run");
    struct id id = id_from(key);
    struct complaint complaint;
    Sanad__Command command = SANAD__COMMAND__INIT;
    command.key = id_field(&id);
    assert_true(request_read(&(struct reader){arena, .complaint = &complaint},
                             operation_named("subscriber.add"), NO_ID, body, &command));

    g_autoptr(Db) db = db_new((struct db_options){.url = database_url("worker"),
                                                  .application = "sanad-chunks-test",
                                                  .settings = BATCH_DB_SETTINGS});
    g_autoptr(Failures) failures = failures_new();
    struct run run = {station, id_from(station_id), STALL_NONE};
    struct task task = {.command = &command, .by_operator = !by_stranger, .run = &run};
    struct batch batch = {.arena = arena,
                          .tasks = (struct task *[]){&task},
                          .count = 1,
                          .locking = LOCK_SOON,
                          .failures = failures};
    batch_apply(db, &batch);
    assert_that(run.stall == STALL_NONE || run.stall == STALL_BUG, "%s", batch.fault.message);
    return run.stall == STALL_BUG ? HELD : task.outcome.status;
}
