#include "api/values.h"

#include "base/digest.h"
#include "base/id.h"
#include "base/secrets.h"
#include "base/text.h"
#include "base/times.h"
#include "core/typed.h"

#include <stdio.h>

/* One field on its way to a value. */
struct field {
    const struct reader *reader;
    const struct term *term;
    const char *name;
    struct value *value;
};

static bool refuse(const struct field *field, enum problem problem, const char *limit)
{
    return complain(field->reader->complaint, problem, field->name, limit);
}

static bool keep_text(const struct field *field, const char *text)
{
    field->value->text = arena_text(field->reader->arena, text);
    return true;
}

static void keep_bytes(const struct field *field, const void *bytes, size_t size)
{
    field->value->bytes =
        (ProtobufCBinaryData){size, arena_copy(field->reader->arena, bytes, size)};
}

static struct quantity quantity_of(const struct field *field)
{
    return term_quantity(field->term, field->reader->conventions.currency_digits);
}

static enum problem problem_of(enum decimal_fault fault)
{
    static const enum problem problems[] = {
        [DECIMAL_MALFORMED] = FIELD_NOT_A_NUMBER,    [DECIMAL_AMBIGUOUS] = FIELD_AMBIGUOUS_NUMBER,
        [DECIMAL_TOO_PRECISE] = FIELD_TOO_PRECISE,   [DECIMAL_TOO_LARGE] = FIELD_TOO_LARGE,
        [DECIMAL_INEXACT] = FIELD_INEXACT_NUMBER,    [DECIMAL_NEGATIVE] = FIELD_NEGATIVE,
        [DECIMAL_NOT_POSITIVE] = FIELD_NOT_POSITIVE,
    };
    return problems[fault];
}

enum problem number_problem(const struct term *term, int currency_digits, int64_t number)
{
    return problem_of(quantity_check(term_quantity(term, currency_digits), number));
}

static bool finish_number(const struct field *field, enum decimal_fault fault)
{
    int scale = quantity_of(field).scale;
    if (fault == DECIMAL_OK)
        return keep_text(field, decimal_trimmed(field->value->number, scale).text);
    int64_t limit = fault == DECIMAL_TOO_PRECISE ? scale : field->term->limit;
    return refuse(field, problem_of(fault), decimal_fixed(limit, 0).text);
}

static bool read_number(const struct field *field, char *text)
{
    return finish_number(field,
                         quantity_from_typed(quantity_of(field), text, &field->value->number));
}

static bool read_id(const struct field *field, const char *text)
{
    struct id id;
    if (!id_parse(text, strlen(text), &id))
        return refuse(field, FIELD_NOT_A_UUID, NULL);
    keep_bytes(field, id.bytes, ID_BYTES);
    return keep_text(field, id_text(id).text);
}

static bool read_time(const struct field *field, char *text)
{
    text_plain_digits(text, ',');
    text = text_trim(text);
    if (!time_parse(text, field->reader->conventions.zone, &field->value->number))
        return refuse(field, FIELD_NOT_A_TIME, NULL);
    return keep_text(field, time_is_date(text) ? text : time_text(field->value->number).text);
}

static bool read_flag(const struct field *field, const char *text)
{
    field->value->number = g_str_equal(text, "true");
    if (!field->value->number && !g_str_equal(text, "false"))
        return refuse(field, FIELD_NOT_A_CHOICE, "true, false");
    return keep_text(field, text);
}

/* "MTN MoMo" is mtn_momo, or its references would not meet the provider's own. */
static char *usual_spelling(const struct labels *names, char *text)
{
    g_autofree char *typed = g_strdelimit(g_ascii_strdown(text, -1), " -", '_');
    unsigned known = label_value(names, typed);
    return known != 0 ? label_name(names, known) : text;
}

static bool read_words(const struct field *field, char *text)
{
    if (field->term->type == TERM_CODE)
        text_plain_digits(text, ',');
    text = text_trim(text);
    if (*text == '\0' && !field->term->may_be_empty)
        return refuse(field, FIELD_EMPTY, NULL);
    if (g_utf8_strlen(text, -1) > field->term->limit)
        return refuse(field, FIELD_TOO_LONG, decimal_fixed(field->term->limit, 0).text);
    field->value->text =
        field->term->choices == NULL ? text : usual_spelling(field->term->choices, text);
    return true;
}

static bool read_choice(const struct field *field, char *text)
{
    field->value->text = text;
    if (label_value(field->term->choices, text) != 0)
        return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)field->term->choices->names + 1);
    return refuse(field, FIELD_NOT_A_CHOICE, choices);
}

static bool keep_digest(const struct field *field, const uint8_t bytes[DIGEST_BYTES])
{
    keep_bytes(field, bytes, DIGEST_BYTES);
    return keep_text(field, digest_text(bytes).text);
}

/* Zero if it has anything that could not stand in a header. */
static size_t plain_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isgraph(text[length]))
        length++;
    return text[length] == '\0' ? length : 0;
}

static bool read_secret(const struct field *field, const char *text)
{
    enum problem problem = field->term->check == NULL ? PROBLEM_NONE : field->term->check(text);
    if (problem != PROBLEM_NONE)
        return refuse(field, problem, NULL);
    size_t length = plain_length(text);
    if (length == 0 || length > (size_t)field->term->limit)
        return refuse(field, SECRET_INVALID, decimal_fixed(field->term->limit, 0).text);
    if (!secrets_available())
        return refuse(field, SECRETS_NOT_SET_UP, NULL);
    field->value->bytes =
        secret_seal(field->reader->arena, field->reader->conventions.station_id, text);
    return keep_text(field, digest_text(digest_of(text, length).bytes).text);
}

static bool read_token(const struct field *field, const char *text)
{
    size_t length = plain_length(text);
    if (length < SHORTEST_TOKEN || length > LONGEST_TOKEN)
        return refuse(field, TOKEN_INVALID, NULL);
    return keep_digest(field, digest_of(text, length).bytes);
}

static bool read_digest(const struct field *field, const char *text)
{
    struct digest digest;
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] != '\0' || digits != 2 * sizeof digest.bytes)
        return refuse(field, DIGEST_INVALID, NULL);
    for (size_t i = 0; i < DIGEST_BYTES; i++, text += 2)
        digest.bytes[i] =
            (uint8_t)(g_ascii_xdigit_value(text[0]) << 4 | g_ascii_xdigit_value(text[1]));
    return keep_digest(field, digest.bytes);
}

/* PostgreSQL cannot store U+0000, and the other controls can only mislead a terminal or a log. */
static bool is_printable(const struct field *field, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!g_ascii_iscntrl(text[i]) || g_ascii_isspace(text[i]))
            continue;
        char name[sizeof "U+0000"];
        (void)snprintf(name, sizeof name, "U+%04X", text[i] & 0x7f);
        return refuse(field, FIELD_CONTROL_CHARACTER, name);
    }
    return g_utf8_validate_len(text, length, NULL) || refuse(field, FIELD_NOT_UTF8, NULL);
}

bool value_from_text(const struct reader *reader, const struct term *term, const char *name,
                     const char *text, size_t length, struct value *value)
{
    const struct field *field = &(struct field){reader, term, name, value};
    *value = (struct value){0};
    if (!is_printable(field, text, length))
        return false;

    char *copy = arena_text(reader->arena, text);
    switch (term->type) {
    case TERM_ID:
        return read_id(field, copy);
    case TERM_TIME:
        return read_time(field, copy);
    case TERM_FLAG:
        return read_flag(field, copy);
    case TERM_COUNT:
    case TERM_DECIMAL:
    case TERM_MONEY:
        return read_number(field, copy);
    case TERM_TEXT:
    case TERM_CODE:
        return read_words(field, copy);
    case TERM_CHOICE:
        return read_choice(field, copy);
    case TERM_TOKEN:
        return read_token(field, copy);
    case TERM_DIGEST:
        return read_digest(field, copy);
    case TERM_SECRET:
        return read_secret(field, text_trim(copy));
    case TERM_LIST:
        break;
    }
    return refuse(field, FIELD_WRONG_TYPE, "array");
}

bool value_from_json(const struct reader *reader, const struct term *term, const char *name,
                     const json_t *json, struct value *value)
{
    const struct field *field = &(struct field){reader, term, name, value};
    *value = (struct value){0};
    if (term->type == TERM_FLAG)
        return json_is_boolean(json) ? read_flag(field, json_is_true(json) ? "true" : "false")
                                     : refuse(field, FIELD_WRONG_TYPE, "boolean");

    bool numeric =
        term->type == TERM_COUNT || term->type == TERM_DECIMAL || term->type == TERM_MONEY;
    if (numeric && json_is_number(json))
        return finish_number(field, quantity_from_double(quantity_of(field),
                                                         json_number_value(json), &value->number));
    if (!json_is_string(json))
        return refuse(field, FIELD_WRONG_TYPE, numeric ? "string or number" : "string");
    return value_from_text(reader, term, name, json_string_value(json), json_string_length(json),
                           value);
}
