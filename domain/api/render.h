/* Writes any request or answer message as JSON, by its terms. Pure. Secrets are left out. */
#pragma once

#include <glib.h>
#include <protobuf-c/protobuf-c.h>

enum absent_fields {
    ABSENT_OMITTED,
    ABSENT_AS_NULL,
};

struct style {
    int currency_digits;
    enum absent_fields absent;
};

/* Appends the message's fields to an object that `out` has opened. */
void render_fields(GString *out, const ProtobufCMessage *message, struct style style);
void render_list(GString *out, ProtobufCMessage *const *items, size_t count, struct style style);

/* Appends `"name":`, after a comma unless the object is still empty. */
void render_name(GString *out, const char *name);
/* Appends one of our own texts, which need no escaping, as a string. */
void render_plain(GString *out, const char *text);
