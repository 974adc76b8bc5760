/* Kafka's command records, decoded and then decided by the real rules on books in memory. A seed is
 * an upload's JSON, which stands for the record that the ingress would make of it. */
#include "commands.h"
#include "mutation.h"

#include "base/times.h"
#include "commands/receipts.h"
#include "commands/rules.h"
#include "worker/record.h"

enum {
    MOST_COMMANDS = 32
};

static ProtobufCBinaryData record_in(struct arena *arena, const char *bytes, size_t size)
{
    g_autoptr(json_t) upload = json_loadb(bytes, size, 0, NULL);
    const json_t *items = json_object_get(upload, "operations");
    if (items == NULL)
        return (ProtobufCBinaryData){size, (uint8_t *)bytes};
    struct reader reader = {arena, {2, time_zone("UTC"), {{1}}}, &(struct complaint){0}};
    Sanad__Command *commands[MOST_COMMANDS];
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(items) && count < MOST_COMMANDS; i++) {
        commands[count] = command_of_item(&reader, json_array_get(items, i));
        count += commands[count] != NULL;
    }
    return record_of(arena, commands, count);
}

/* Takes either worker's commands, so that a payment can meet its invoice. */
static char *inspect_for_own_topic(G_GNUC_UNUSED enum topic topic, struct task *task)
{
    enum topic own = command_operation(task->command)->topic;
    return rules_for(own)->inspect(own, task);
}

/* The database has only the station and its manager. */
static void open_books(struct books *books, const struct input *input, struct id id)
{
    const struct conventions *conventions = &input->reader.conventions;
    const struct id manager = {{1}};
    const struct station station = {.station = 1,
                                    .id = id,
                                    .name = "Aden",
                                    .currency = "YER",
                                    .currency_digits = conventions->currency_digits,
                                    .timezone = g_time_zone_get_identifier(conventions->zone),
                                    .cycle = CYCLE_MONTH,
                                    .closed_until = NONE};
    books_add(books, TABLE_station, &station);
    books_add(books, TABLE_member,
              &(struct member){.station = 1, .id = manager, .name = "A", .role = ROLE_MANAGER});
    books_add(books, TABLE_device,
              &(struct device){
                  .station = 1, .id = manager, .member_id = manager, .state = STATE_APPROVED});
}

static void decide(struct books *books, struct task *task)
{
    for (task_decide(books, task, PROBLEM_NONE); books_want_rows(books);
         task_decide(books, task, PROBLEM_NONE)) {
        books_undo(books);
        books_settle_wants(books);
    }
}

static void check_outcome(const struct input *input, const struct task *task)
{
    const struct outcome *outcome = &task->outcome;
    HOLDS(outcome->status == 201 || outcome->status / 100 == 4);
    const ProtobufCMessageDescriptor *type =
        outcome->status == 201 ? operation_of_kind(task->command->body_case)->answer
                               : &sanad__refusal__descriptor;
    const ProtobufCMessage *answer = arena_unpack(input->arena, type, outcome->answer);
    HOLDS(answer != NULL);
    rendered(input->arena, answer, input->reader.conventions.currency_digits);
}

void fuzz(struct input *input)
{
    struct record *record = record_decode(&(struct rules){.inspect = inspect_for_own_topic}, 0, 0,
                                          record_in(input->arena, input->bytes, input->size));
    HOLDS(record->broken != NULL || record->task_count == record->commands->n_commands);
    struct run run = {.station = 1, .station_id = {{1}}};
    g_autoptr(Books) books = books_new(4096);
    open_books(books, input, run.station_id);
    for (size_t i = 0; i < record->task_count && !record->tasks[i].task.newer; i++) {
        struct task *task = &record->tasks[i].task;
        task->run = &run;
        rendered(input->arena, command_body(task->command), 2);
        decide(books, task);
        check_outcome(input, task);

        struct outcome first = task->outcome;
        decide(books, task);
        HOLDS(task->outcome.status == first.status && !outcome_is_new(&task->outcome));
    }
    record_unref(record);
}

/* A seed is mutated as JSON or, now and then, turned into its record. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    g_autoptr(Arena) arena = arena_new(size);
    ProtobufCBinaryData record = record_in(arena, (const char *)data, size);
    if (seed % 4 == 0 && record.len <= most) {
        memmove(data, record.data, record.len);
        size = record.len;
    }
    return mutate(data, size, most, seed);
}
