#include "commands.h"

#include "api/render.h"
#include "api/request.h"
#include "api/soundness.h"
#include "ingress/http/headers.h"
#include "providers/findings.h"

static const struct id someone = {{1}};

void address_command(struct arena *arena, Sanad__Command *command, struct id key)
{
    command->key = id_field(arena_copy(arena, &key, sizeof key));
    command->member_id = command->device_id = id_field(&someone);
    command->arrived_at = FUZZ_NOW;
}

Sanad__Command *command_of_item(const struct reader *reader, const json_t *item)
{
    struct id key, path_id;
    const char *path = json_text_at(item, "path");
    const struct operation *operation = path == NULL ? NULL : operation_at(path, &path_id);
    if (operation == NULL || key_parse(json_text_at(item, "key"), &key) != PROBLEM_NONE)
        return NULL;
    Sanad__Command *command = ARENA_ARRAY(reader->arena, Sanad__Command, 1);
    sanad__command__init(command);
    if (!request_read(reader, operation, path_id, json_object_get(item, "body"), command)) {
        check_complaint(reader->complaint);
        return NULL;
    }
    address_command(reader->arena, command, key);
    return command;
}

ProtobufCBinaryData record_of(struct arena *arena, Sanad__Command **commands, size_t count)
{
    Sanad__Commands record = SANAD__COMMANDS__INIT;
    record.station_id = id_field(&someone);
    record.station = 1;
    record.commands = commands;
    record.n_commands = count;
    return arena_pack(arena, &record.base);
}

const char *rendered(struct arena *arena, const ProtobufCMessage *message, int currency_digits)
{
    g_autoptr(GString) json = g_string_new("{");
    render_fields(json, message, (struct style){currency_digits, ABSENT_OMITTED});
    HOLDS(is_json(g_string_append_c(json, '}')->str));
    return arena_text(arena, json->str);
}

void check_command_travels(struct arena *arena, Sanad__Command *command)
{
    const Sanad__Command *arrived =
        arena_unpack(arena, &sanad__command__descriptor, arena_pack(arena, &command->base));
    const char *field = NULL;
    HOLDS(arrived != NULL && command_soundness(arrived, &field) == COMMAND_SOUND);
    HOLDS(g_str_equal(rendered(arena, command_body(arrived), 2),
                      rendered(arena, command_body(command), 2)));
}
