#include "worker/record.h"

/* Decoded commands take several times the room of packed ones. */
enum {
    GROWTH = 5
};

/* The first reason is the one that is told. */
G_GNUC_PRINTF(2, 3) static void mark_broken(struct record *record, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (record->broken == NULL)
        record->broken = arena_text(record->arena, reason);
}

/* A record holds many phones' commands, so a broken one does not take the others with it. */
static void add_task(const struct rules *rules, struct record *record, size_t place)
{
    struct task task = {.command = record->commands->commands[place]};
    g_autofree char *fault = rules->inspect(rules->topic, &task);
    if (fault != NULL) {
        mark_broken(record, "command %zu %s", place, fault);
        return;
    }
    struct queued_task *queued = &record->tasks[record->task_count++];
    *queued = (struct queued_task){task, record, .link.data = queued};
    record->unfinished++;
}

static void add_tasks(const struct rules *rules, struct record *record)
{
    const Sanad__Commands *commands = record->commands;
    if (commands == NULL) {
        mark_broken(record, "the record is not a sanad.Commands message");
    } else if (!id_is_set(id_of(commands->station_id)) || commands->station <= 0) {
        mark_broken(record, "the record names no station");
    } else {
        record->tasks = ARENA_ARRAY(record->arena, struct queued_task, commands->n_commands);
        for (size_t place = 0; place < commands->n_commands; place++)
            add_task(rules, record, place);
    }
}

struct record *record_decode(const struct rules *rules, int32_t partition, int64_t offset,
                             ProtobufCBinaryData value)
{
    struct arena *arena = arena_new(sizeof(struct record) + value.len * GROWTH);
    struct record *record = ARENA_ARRAY(arena, struct record, 1);
    *record = (struct record){.arena = arena,
                              .partition = partition,
                              .offset = offset,
                              .commands = arena_unpack(arena, &sanad__commands__descriptor, value),
                              .link.data = record};
    add_tasks(rules, record);
    if (record->broken != NULL)
        record->value = (ProtobufCBinaryData){value.len, arena_copy(arena, value.data, value.len)};
    record->bytes = arena_bytes(arena);
    return record;
}

void record_unref(struct record *record)
{
    arena_unref(record->arena);
}

struct reply_address record_reply_address(const struct record *record)
{
    const Sanad__Commands *commands = record->commands;
    return (struct reply_address){
        .sender = commands->sender,
        .partition = commands->has_reply_partition ? commands->reply_partition : -1};
}
