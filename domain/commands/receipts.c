#include "commands/receipts.h"

#include "review/refusals.h"

void task_prefetch(struct books *books, const struct task *task, bool for_rule)
{
    const Sanad__Command *command = task->command;
    int64_t station = task->run->station;
    books_peek(books, TABLE_station, (struct row_key){station, task->run->station_id});
    books_peek(books, TABLE_receipt, (struct row_key){station, id_of(command->key)});
    books_peek(books, TABLE_member, (struct row_key){station, id_of(command->member_id)});
    books_peek(books, TABLE_device, (struct row_key){station, id_of(command->device_id)});
    const struct operation *operation = command_operation(command);
    if (for_rule && operation->prefetch != NULL)
        operation->prefetch(books, station, command);
}

static struct outcome outcome_in(const struct receipt *receipt, bool replayed)
{
    return (struct outcome){(int)receipt->status, receipt->code, receipt->answer, true, replayed};
}

/* The fingerprint covers the operation. */
static bool is_same_request(const struct receipt *receipt, const struct decision *decision)
{
    ProtobufCBinaryData fingerprint = decision->command->fingerprint;
    return id_equal(receipt->member_id, decision->member_id) &&
           receipt->fingerprint.len == fingerprint.len &&
           memcmp(receipt->fingerprint.data, fingerprint.data, fingerprint.len) == 0;
}

/* Roles and devices change between two sends, so they are checked only once the key is known to be
 * new: the resend of an applied command is never refused. */
static enum problem admit(struct decision *decision, const struct operation *operation)
{
    const struct member *member = PEEK(decision, member, decision->member_id);
    const struct device *device = PEEK(decision, device, id_of(decision->command->device_id));
    if (member == NULL || device == NULL || !id_equal(device->member_id, member->id))
        return FORBIDDEN;
    if (device->state == STATE_REVOKED && decision->arrived_at > device->revoked_at)
        return SENT_AFTER_REVOCATION;
    decision->by_manager = member->role == ROLE_MANAGER;
    return decision->by_manager || operation->collectors ? PROBLEM_NONE : FORBIDDEN;
}

static struct station *find_station(struct books *books, const struct run *run)
{
    return books_find(books, TABLE_station, (struct row_key){run->station, run->station_id});
}

/* A refusal is stored like a success. Otherwise a redelivery could apply a payment that a person
 * has since entered again. */
static struct outcome keep_receipt(struct decision *decision, const struct operation *operation,
                                   enum problem problem)
{
    if (problem != PROBLEM_NONE) {
        file_refusal(decision, problem);
        give_answer(decision, &decision->refusal.base);
    }
    decision->station->last_turn++;
    return outcome_in(
        ADD(decision, receipt, .id = decision->key, .member_id = decision->member_id,
            .operation = operation->name, .fingerprint = decision->command->fingerprint,
            .arrived_at = decision->arrived_at, .status = problem_info(problem)->status,
            .code = problem_info(problem)->code, .answer = decision->answer),
        false);
}

/* Whoever heard of a refusal has acted on it, so a recovery repeats it word for word. */
static enum problem repeat_refusal(struct decision *decision, const struct outcome *told)
{
    const Sanad__Refusal *refusal =
        arena_unpack(decision->arena, &sanad__refusal__descriptor, told->answer);
    if (refusal != NULL)
        decision->refusal = *refusal;
    enum problem problem = problem_named(told->code);
    return problem != PROBLEM_NONE ? problem : COMMAND_FAILED;
}

/* The id that a command reserves once a chunk of it is committed. */
static struct id id_of_beginning(const struct decision *decision)
{
    return id_digest(&decision->key, sizeof decision->key);
}

static bool has_begun(struct decision *decision)
{
    const struct receipt *mark = PEEK(decision, receipt, id_of_beginning(decision));
    return mark != NULL && mark->status == 0; /* and not a client's key that happens to be it */
}

static struct outcome decide_afresh(struct decision *decision, const struct task *task,
                                    enum problem problem)
{
    const struct operation *operation = command_operation(task->command);
    if (task->told != NULL && task->told->code != NULL)
        problem = repeat_refusal(decision, task->told);
    /* A command that has begun is finished, even if its sender has since lost the right to it. */
    bool begun = operation->chunked && has_begun(decision);
    if (problem == PROBLEM_NONE && !begun && !task->by_operator &&
        !operation_is_internal(operation))
        problem = admit(decision, operation);
    if (problem == PROBLEM_NONE)
        problem = operation->decide(decision);
    if (problem == PROBLEM_NONE && decision->has_more_chunks) {
        g_assert(operation->chunked);
        if (!begun)
            reserve_id(decision, id_of_beginning(decision));
        return (struct outcome){0};
    }
    if (problem != PROBLEM_NONE) {
        books_undo(decision->books);
        decision->station = find_station(decision->books, task->run);
    }
    /* An operator sees a refusal at once, and nothing will send that command again. */
    bool unkept =
        problem != PROBLEM_NONE && (task->by_operator || books_want_rows(decision->books));
    return unkept ? outcome_unstored(problem) : keep_receipt(decision, operation, problem);
}

void task_decide(struct books *books, struct task *task, enum problem verdict)
{
    const Sanad__Command *command = task->command;
    books_mark(books);
    struct decision decision = {.books = books,
                                .arena = books_arena(books),
                                .station = find_station(books, task->run),
                                .command = command,
                                .key = id_of(command->key),
                                .member_id = id_of(command->member_id),
                                .by_manager = task->by_operator,
                                .arrived_at = command->arrived_at,
                                .refusal = SANAD__REFUSAL__INIT};
    if (decision.station == NULL) {
        task->run->stall = STALL_NO_STATION;
        return;
    }
    const struct receipt *receipt = PEEK(&decision, receipt, decision.key);
    if (receipt == NULL && task->newer && verdict == PROBLEM_NONE && task->told == NULL) {
        task->run->stall = STALL_NEWER;
        return;
    }
    if (receipt == NULL)
        task->outcome = decide_afresh(&decision, task, verdict);
    else if (is_same_request(receipt, &decision))
        task->outcome = outcome_in(receipt, true);
    else
        task->outcome = outcome_unstored(IDEMPOTENCY_KEY_REUSED);
    task->turn = decision.station->last_turn;
    if (task->outcome.status != 0 && task_went_otherwise(task))
        file_difference(&decision, task->told, &task->outcome);
}
