#include "api/request.h"

#include "base/digest.h"
#include "base/fields.h"
#include "base/json_scan.h"
#include "core/decimal.h"

#include <stdio.h>

enum {
    LONGEST_NAME = 96
};

/* jansson allocates over 200 bytes for each "{}". No valid request of 1 MiB has this many. */
#define MOST_CONTAINERS 65536

static size_t count_containers(const char *bytes, size_t size)
{
    const char *end = bytes + size;
    size_t count = 0;
    for (const char *at = bytes; (at = json_next_delimiter(at, end)) < end; at++)
        count += *at == '{' || *at == '[';
    return count;
}

json_t *request_parse(const char *bytes, size_t size, struct complaint *complaint)
{
    if (size > MOST_CONTAINERS && count_containers(bytes, size) > MOST_CONTAINERS) {
        complain(complaint, JSON_MALFORMED, NULL,
                 "more than " G_STRINGIFY(MOST_CONTAINERS) " objects and arrays");
        return NULL;
    }
    /* U+0000 and huge integers pass here to be refused by field, which spares the other items of
     * an upload. */
    const size_t flags =
        JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY;
    json_error_t error;
    json_t *json = json_loadb(size == 0 ? "" : bytes, size, flags, &error);
    if (json != NULL)
        return json;

    enum json_error_code code = json_error_code(&error);
    g_autofree char *cause = g_strdup_printf("%s (byte %d)", error.text, error.position);
    complain(complaint,
             code == json_error_invalid_utf8    ? JSON_INVALID_UTF8
             : code == json_error_duplicate_key ? JSON_DUPLICATE_KEY
                                                : JSON_MALFORMED,
             NULL, cause);
    return NULL;
}

struct reading {
    const struct reader *reader;
    struct id path_id;
    GString *canonical; /* what the fingerprint covers */
};

static void cover(struct reading *reading, const char *text)
{
    g_string_append_len(reading->canonical, text, (gssize)strlen(text) + 1);
}

static bool comes_from_path(const char *name)
{
    return g_str_equal(name, "id");
}

static void set_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field,
                      const struct value *value)
{
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        FIELD_VALUE(char *, message, field) = value->text;
        return;
    }
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        FIELD_VALUE(ProtobufCBinaryData, message, field) = value->bytes;
    else if (field->type == PROTOBUF_C_TYPE_BOOL)
        FIELD_VALUE(protobuf_c_boolean, message, field) = value->number != 0;
    else
        FIELD_VALUE(int64_t, message, field) = value->number;
    if (field->label == PROTOBUF_C_LABEL_OPTIONAL)
        FIELD_HAS(message, field) = true;
}

static ProtobufCMessage *read_message(struct reading *reading,
                                      const ProtobufCMessageDescriptor *type, const char *within,
                                      json_t *object);

static bool read_list(struct reading *reading, ProtobufCMessage *message,
                      const ProtobufCFieldDescriptor *field, const json_t *array)
{
    struct complaint *complaint = reading->reader->complaint;
    size_t count = json_array_size(array);
    int64_t most = field_term(field)->limit;
    if (!json_is_array(array))
        return complain(complaint, FIELD_WRONG_TYPE, field->name, "array");
    if (count > (size_t)most)
        return complain(complaint, FIELD_TOO_LONG, field->name, decimal_fixed(most, 0).text);

    ProtobufCMessage **items = ARENA_ARRAY(reading->reader->arena, ProtobufCMessage *, count);
    for (size_t i = 0; i < count; i++) {
        char name[LONGEST_NAME];
        (void)snprintf(name, sizeof name, "%s[%zu]", field->name, i);
        items[i] = read_message(reading, field->descriptor, name, json_array_get(array, i));
        if (items[i] == NULL)
            return false;
    }
    FIELD_VALUE(ProtobufCMessage **, message, field) = items;
    FIELD_COUNT(message, field) = count;
    return true;
}

static bool read_field(struct reading *reading, ProtobufCMessage *message,
                       const ProtobufCFieldDescriptor *field, const char *name, const json_t *json)
{
    const struct reader *reader = reading->reader;
    struct value value;
    if (comes_from_path(name)) {
        if (!value_from_text(reader, field_term(field), name, id_text(reading->path_id).text,
                             ID_TEXT_LENGTH, &value))
            return false;
    } else if (json == NULL || json_is_null(json)) {
        return field->label != PROTOBUF_C_LABEL_REQUIRED ||
               complain(reader->complaint, FIELD_MISSING, name, NULL);
    } else if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        return read_list(reading, message, field, json);
    } else if (!value_from_json(reader, field_term(field), name, json, &value)) {
        return false;
    } else if (json_is_false(json)) {
        return true;
    }
    set_field(message, field, &value);
    cover(reading, name);
    cover(reading, value.text);
    return true;
}

/* "blocks[1].up_to" for a field within a list. */
static const char *full_name(char buffer[LONGEST_NAME], const char *within, const char *name)
{
    if (within == NULL)
        return name;
    (void)g_snprintf(buffer, LONGEST_NAME, "%s.%s", within, name);
    return buffer;
}

static bool has_only_known_fields(const ProtobufCMessageDescriptor *type, const char *within,
                                  json_t *object, struct complaint *complaint)
{
    if (object != NULL && !json_is_object(object))
        return complain(complaint, FIELD_WRONG_TYPE, within == NULL ? "body" : within, "object");
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        char buffer[LONGEST_NAME];
        if (comes_from_path(name) || !protobuf_c_message_descriptor_get_field_by_name(type, name))
            return complain(complaint, FIELD_UNKNOWN, full_name(buffer, within, name), NULL);
    }
    return true;
}

static ProtobufCMessage *read_message(struct reading *reading,
                                      const ProtobufCMessageDescriptor *type, const char *within,
                                      json_t *object)
{
    if (!has_only_known_fields(type, within, object, reading->reader->complaint))
        return NULL;
    ProtobufCMessage *message = arena_zeroed(reading->reader->arena, type->sizeof_message);
    protobuf_c_message_init(type, message);
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[type->fields_sorted_by_name[i]];
        char buffer[LONGEST_NAME];
        if (!read_field(reading, message, field, full_name(buffer, within, field->name),
                        json_object_get(object, field->name)))
            return NULL;
    }
    return message;
}

bool request_read(const struct reader *reader, const struct operation *operation, struct id path_id,
                  json_t *body, Sanad__Command *command)
{
    g_autoptr(GString) canonical = g_string_sized_new(255);
    struct reading reading = {reader, path_id, canonical};
    cover(&reading, operation->name);
    ProtobufCMessage *message = read_message(&reading, operation_request(operation), NULL, body);
    if (message == NULL)
        return false;

    struct digest fingerprint = digest_of(canonical->str, canonical->len);
    command->fingerprint.data = arena_copy(reader->arena, fingerprint.bytes, DIGEST_BYTES);
    command->fingerprint.len = DIGEST_BYTES;
    command_set_body(command, operation, message);
    return operation->check == NULL || operation->check(command, reader->complaint);
}
