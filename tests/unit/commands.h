/* Commands for unit tests, read from JSON as the ingress reads them. */
#pragma once

#include "api/request.h"
#include "base/times.h"
#include "unit.h"

/* 00000000-0000-0000-0000-0000000000NN, in hexadecimal. */
static inline struct id numbered(unsigned number)
{
    return (struct id){.bytes = {[14] = (uint8_t)(number >> 8), [15] = (uint8_t)number}};
}

static inline ProtobufCBinaryData numbered_field(struct arena *arena, unsigned number)
{
    struct id id = numbered(number);
    return id_field(arena_copy(arena, &id, sizeof id));
}

struct sketch {
    const char *operation;
    unsigned key, path_id;
    /* ' stands for ", and #NN for the id of that number. */
    const char *body;
};

/* NULL, with a complaint, if it is refused. The station is in Aden and has two decimals. */
static inline Sanad__Command *try_command(struct arena *arena, struct sketch sketch,
                                          struct complaint *complaint)
{
    g_autoptr(GString) text = g_string_new(sketch.body);
    g_strdelimit(text->str, "'", '"');
    g_string_replace(text, "#", "00000000-0000-0000-0000-0000000000", 0);
    g_autoptr(json_t) body = request_parse(text->str, text->len, complaint);

    Sanad__Command *command = ARENA_ARRAY(arena, Sanad__Command, 1);
    sanad__command__init(command);
    command->key = numbered_field(arena, sketch.key);
    command->member_id = command->device_id = numbered_field(arena, 0xff);
    struct reader reader = {
        arena, {.currency_digits = 2, .zone = time_zone("Asia/Aden")}, complaint};
    return body != NULL && request_read(&reader, operation_named(sketch.operation),
                                        numbered(sketch.path_id), body, command)
               ? command
               : NULL;
}

static inline Sanad__Command *command_from(struct arena *arena, struct sketch sketch)
{
    struct complaint complaint = {0};
    Sanad__Command *command = try_command(arena, sketch, &complaint);
    if (command == NULL)
        g_error("%s: %s", sketch.body, complaint_detail(&complaint, LANGUAGE_ENGLISH));
    return command;
}
