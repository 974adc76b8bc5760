#include "api/soundness.h"

#include "api/values.h"
#include "base/digest.h"
#include "base/fields.h"
#include "base/times.h"

static bool is_instant(int64_t instant)
{
    return instant >= FIRST_INSTANT && instant <= LAST_INSTANT;
}

static enum soundness sound_if(bool holds)
{
    return holds ? COMMAND_SOUND : COMMAND_BROKEN;
}

static enum soundness message_soundness(const ProtobufCMessage *message, const char **name);

static enum soundness field_soundness(const ProtobufCMessage *message,
                                      const ProtobufCFieldDescriptor *field, const char **name)
{
    const struct term *term = field_term(field);
    enum soundness worst = COMMAND_SOUND;
    switch (term->type) {
    case TERM_ID:
        return sound_if(FIELD_VALUE(ProtobufCBinaryData, message, field).len == ID_BYTES);
    case TERM_TOKEN:
    case TERM_DIGEST:
        return sound_if(FIELD_VALUE(ProtobufCBinaryData, message, field).len == DIGEST_BYTES);
    case TERM_TIME:
        return sound_if(is_instant(FIELD_VALUE(int64_t, message, field)));
    case TERM_COUNT:
    case TERM_DECIMAL:
    case TERM_MONEY:
        return sound_if(number_problem(term, MOST_CURRENCY_DIGITS,
                                       FIELD_VALUE(int64_t, message, field)) == PROBLEM_NONE);
    case TERM_TEXT:
    case TERM_CODE:
        return sound_if(g_utf8_validate(FIELD_VALUE(char *, message, field), -1, NULL));
    case TERM_CHOICE:
        return label_value(term->choices, FIELD_VALUE(char *, message, field)) != 0 ? COMMAND_SOUND
                                                                                    : COMMAND_NEWER;
    case TERM_LIST:
        for (size_t i = 0; i < FIELD_COUNT(message, field) && worst == COMMAND_SOUND; i++)
            worst = message_soundness(FIELD_VALUE(ProtobufCMessage **, message, field)[i], name);
        break;
    case TERM_FLAG:
    case TERM_SECRET:
        break;
    }
    return worst;
}

static enum soundness message_soundness(const ProtobufCMessage *message, const char **name)
{
    enum soundness worst = message->n_unknown_fields > 0 ? COMMAND_NEWER : COMMAND_SOUND;
    for (unsigned i = 0; i < message->descriptor->n_fields && worst == COMMAND_SOUND; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        *name = field->name;
        if (field_is_present(message, field))
            worst = field_soundness(message, field, name);
    }
    return worst;
}

static const char *broken_envelope(const Sanad__Command *command)
{
    if (!id_is_set(id_of(command->key)))
        return "key";
    if (command->member_id.len != ID_BYTES)
        return "member_id";
    if (command->device_id.len != ID_BYTES)
        return "device_id";
    if (command->fingerprint.len != DIGEST_BYTES)
        return "fingerprint";
    return is_instant(command->arrived_at) ? NULL : "arrived_at";
}

enum soundness command_soundness(const Sanad__Command *command, const char **field)
{
    *field = broken_envelope(command);
    if (*field != NULL)
        return COMMAND_BROKEN;
    if (command->base.n_unknown_fields > 0)
        return COMMAND_NEWER;
    *field = "body";
    const struct operation *operation = operation_of_kind(command->body_case);
    if (operation == NULL)
        return COMMAND_BROKEN;

    *field = "member_id";
    if (id_is_set(id_of(command->member_id)) == operation_is_internal(operation))
        return COMMAND_BROKEN;

    enum soundness soundness = message_soundness(command_body(command), field);
    if (soundness != COMMAND_SOUND || operation->check == NULL)
        return soundness;
    struct complaint complaint;
    *field = "body";
    return sound_if(operation->check(command, &complaint));
}
