/* Reaches the fields of any protobuf-c message through its descriptor. */
#pragma once

#include <glib.h>
#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

#define FIELD_VALUE(type, message, field) G_STRUCT_MEMBER(type, message, (field)->offset)
#define FIELD_COUNT(message, field) G_STRUCT_MEMBER(size_t, message, (field)->quantifier_offset)
#define FIELD_HAS(message, field) \
    G_STRUCT_MEMBER(protobuf_c_boolean, message, (field)->quantifier_offset)

static inline bool field_is_present(const ProtobufCMessage *message,
                                    const ProtobufCFieldDescriptor *field)
{
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return FIELD_COUNT(message, field) > 0;
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return FIELD_VALUE(char *, message, field) != NULL;
    return field->label == PROTOBUF_C_LABEL_REQUIRED || FIELD_HAS(message, field);
}
