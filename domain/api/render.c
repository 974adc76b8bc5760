#include "api/render.h"

#include "api/terms.h"
#include "base/fields.h"
#include "base/id.h"
#include "base/text.h"
#include "base/times.h"
#include "core/decimal.h"

void render_plain(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    g_string_append(out, text);
    g_string_append_c(out, '"');
}

void render_name(GString *out, const char *name)
{
    if (out->str[out->len - 1] != '{')
        g_string_append_c(out, ',');
    render_plain(out, name);
    g_string_append_c(out, ':');
}

void render_list(GString *out, ProtobufCMessage *const *items, size_t count, struct style style)
{
    g_string_append_c(out, '[');
    for (size_t i = 0; i < count; i++) {
        g_string_append(out, i == 0 ? "{" : ",{");
        render_fields(out, items[i], style);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static void render_value(GString *out, const ProtobufCMessage *message,
                         const ProtobufCFieldDescriptor *field, const struct term *term,
                         struct style style)
{
    switch (term->type) {
    case TERM_ID:
        render_plain(out, id_text(id_of(FIELD_VALUE(ProtobufCBinaryData, message, field))).text);
        break;
    case TERM_TIME:
        render_plain(out, time_text(FIELD_VALUE(int64_t, message, field)).text);
        break;
    case TERM_FLAG:
        g_string_append(out, FIELD_VALUE(protobuf_c_boolean, message, field) ? "true" : "false");
        break;
    case TERM_COUNT:
        g_string_append(out, decimal_fixed(FIELD_VALUE(int64_t, message, field), 0).text);
        break;
    case TERM_DECIMAL:
        render_plain(out, decimal_trimmed(FIELD_VALUE(int64_t, message, field), term->scale).text);
        break;
    case TERM_MONEY:
        render_plain(
            out, decimal_fixed(FIELD_VALUE(int64_t, message, field), style.currency_digits).text);
        break;
    case TERM_TEXT:
    case TERM_CODE:
    case TERM_CHOICE:
        text_append_json(out, FIELD_VALUE(char *, message, field));
        break;
    case TERM_LIST:
        render_list(out, FIELD_VALUE(ProtobufCMessage **, message, field),
                    FIELD_COUNT(message, field), style);
        break;
    case TERM_TOKEN:
    case TERM_DIGEST:
    case TERM_SECRET:
        render_plain(out, "(hidden)");
        break;
    }
}

void render_fields(GString *out, const ProtobufCMessage *message, struct style style)
{
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        bool present = field_is_present(message, field);
        if (!present && style.absent == ABSENT_OMITTED)
            continue;
        render_name(out, field->name);
        if (present)
            render_value(out, message, field, field_term(field), style);
        else
            g_string_append(out, "null");
    }
}
