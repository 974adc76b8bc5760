#include "worker/record.h"

#include "api/soundness.h"

/* Decoded commands take several times the room of packed ones. */
enum {
    GROWTH = 5
};

static char *fault_in_command(const struct handler *handlers, struct queued_task *queued,
                              size_t place)
{
    const Sanad__Command *command = queued->task.command;
    const char *field = NULL;
    enum soundness soundness = command_soundness(command, &field);
    queued->newer = soundness == COMMAND_NEWER;
    if (soundness == COMMAND_BROKEN)
        return g_strdup_printf("command %zu has an invalid %s", place, field);
    if (soundness == COMMAND_SOUND && handlers[command->body_case].decide == NULL)
        return g_strdup_printf("command %zu belongs on another topic", place);
    return NULL;
}

static char *make_tasks(const struct handler *handlers, struct record *record)
{
    const Sanad__Commands *commands = record->commands;
    if (commands == NULL)
        return g_strdup("the record is not a sanad.Commands message");
    if (!id_is_set(id_of(commands->station_id)) || commands->station <= 0)
        return g_strdup("the record names no station");

    record->tasks = ARENA_ARRAY(record->arena, struct queued_task, commands->n_commands);
    for (size_t i = 0; i < commands->n_commands; i++) {
        struct queued_task *queued = &record->tasks[i];
        queued->task.command = commands->commands[i];
        queued->record = record;
        queued->link.data = queued;
        char *fault = fault_in_command(handlers, queued, i);
        if (fault != NULL)
            return fault;
    }
    record->task_count = record->unfinished = commands->n_commands;
    return NULL;
}

struct record *record_decode(const struct handler *handlers, int32_t partition, int64_t offset,
                             ProtobufCBinaryData value)
{
    struct arena *arena = arena_new(sizeof(struct record) + value.len * GROWTH);
    struct record *record = ARENA_ARRAY(arena, struct record, 1);
    *record = (struct record){.arena = arena,
                              .partition = partition,
                              .offset = offset,
                              .commands = arena_unpack(arena, &sanad__commands__descriptor, value),
                              .link.data = record};
    g_autofree char *fault = make_tasks(handlers, record);
    if (fault != NULL) {
        record->broken = arena_text(arena, fault);
        record->value = (ProtobufCBinaryData){value.len, arena_copy(arena, value.data, value.len)};
    }
    return record;
}

void record_unref(struct record *record)
{
    arena_unref(record->arena);
}
