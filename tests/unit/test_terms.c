#include "commands.h"
#include "commands.pb-c.h"

/* Requests are read, and answers written, through the term's idea of the field's C type. */
static bool can_hold(ProtobufCType type, enum term_type term)
{
    switch (term) {
    case TERM_ID:
    case TERM_TOKEN:
    case TERM_DIGEST:
    case TERM_SECRET:
        return type == PROTOBUF_C_TYPE_BYTES;
    case TERM_TIME:
    case TERM_COUNT:
    case TERM_DECIMAL:
    case TERM_MONEY:
        return type == PROTOBUF_C_TYPE_INT64 || type == PROTOBUF_C_TYPE_SINT64;
    case TERM_FLAG:
        return type == PROTOBUF_C_TYPE_BOOL;
    case TERM_LIST:
        return type == PROTOBUF_C_TYPE_MESSAGE;
    default:
        return type == PROTOBUF_C_TYPE_STRING;
    }
}

static bool needs_limit(enum term_type type)
{
    return type == TERM_COUNT || type == TERM_DECIMAL || type == TERM_MONEY || type == TERM_TEXT ||
           type == TERM_CODE || type == TERM_LIST;
}

static void check_terms(const ProtobufCMessageDescriptor *message, bool request)
{
    for (unsigned i = 0; i < message->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->fields[i];
        const struct term *term = field_term(field);
        bool repeated = field->label == PROTOBUF_C_LABEL_REPEATED;
        check(can_hold(field->type, term->type) && repeated == (term->type == TERM_LIST),
              "%s.%s does not suit its term", message->name, field->name);
        check(!request || !needs_limit(term->type) || term->limit > 0, "%s.%s has no limit",
              message->name, field->name);
        if (repeated)
            check_terms(field->descriptor, request);
    }
}

static void every_field_of_every_request_and_answer_has_a_term(void **state G_GNUC_UNUSED)
{
    check_terms(&sanad__refusal__descriptor, false);
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++) {
        const struct operation *operation = operation_of_kind(kind);
        if (operation != NULL) {
            check_terms(operation_request(operation), operation->path != NULL);
            check_terms(operation->answer, false);
        }
    }
}

static void a_name_may_mean_something_else_in_one_message(void **state G_GNUC_UNUSED)
{
    const ProtobufCFieldDescriptor *of_line =
        protobuf_c_message_descriptor_get_field_by_name(&sanad__invoice_line__descriptor, "kind");
    const ProtobufCFieldDescriptor *of_adjustment =
        protobuf_c_message_descriptor_get_field_by_name(&sanad__adjust__descriptor, "kind");

    assert_int_equal(field_term(of_line)->type, TERM_TEXT);
    assert_int_equal(field_term(of_adjustment)->type, TERM_CHOICE);
}

static enum problem problem_with(const char *name, const char *text)
{
    g_autoptr(Arena) arena = arena_new(1024);
    struct complaint complaint = {0};
    struct reader reader = {arena, {.currency_digits = 2}, &complaint};
    struct value value;
    if (value_from_text(&reader, term_named(name), name, text, strlen(text), &value))
        return PROBLEM_NONE;
    assert_string_equal(complaint.field, name);
    return complaint.problem;
}

static void a_number_may_reach_its_limit_and_no_further(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *name, *last, *beyond;
        enum problem problem;
    } cases[] = {
        {"amount", "0.01", "0", FIELD_NOT_POSITIVE},
        {"amount", "999999999999.99", "1000000000000", FIELD_TOO_LARGE},
        {"opening_balance", "-999999999999.99", "-1000000000000", FIELD_TOO_LARGE},
        {"fixed_fee", "0", "-0.01", FIELD_NEGATIVE},
        {"reading", "0", "-0.001", FIELD_NEGATIVE},
        {"reading", "999999999999.999", "1000000000000", FIELD_TOO_LARGE},
        {"price_per_kwh", "999999999.999999", "1000000000", FIELD_TOO_LARGE},
        {"multiplier", "0.001", "0", FIELD_NOT_POSITIVE},
        {"multiplier", "999999.999", "1000000", FIELD_TOO_LARGE},
        {"digits", "1", "0", FIELD_NOT_POSITIVE},
        {"digits", "12", "13", FIELD_TOO_LARGE},
        {"voucher_number", "1", "1.5", FIELD_TOO_PRECISE},
    };
    EACH_OF (cases, i) {
        check(problem_with(cases[i].name, cases[i].last) == PROBLEM_NONE, "%s refuses %s",
              cases[i].name, cases[i].last);
        check(problem_with(cases[i].name, cases[i].beyond) == cases[i].problem, "%s of %s",
              cases[i].name, cases[i].beyond);
    }
}

static enum problem problem_with_many(const char *name, const char *letter, size_t count)
{
    g_autoptr(GString) text = g_string_new("");
    while (count-- > 0)
        g_string_append(text, letter);
    return problem_with(name, text->str);
}

static void a_texts_length_is_counted_in_letters(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *name, *letter;
        size_t last, beyond;
        enum problem problem;
    } cases[] = {
        {"name", "ع", 1, 0, FIELD_EMPTY},
        {"name", "ع", 200, 201, FIELD_TOO_LONG},
        {"reason", "ع", 500, 501, FIELD_TOO_LONG},
        {"phone", "٧", 0, 41, FIELD_TOO_LONG},
        {"serial", "٧", 64, 65, FIELD_TOO_LONG},
        {"token", "a", 32, 31, TOKEN_INVALID},
        {"token", "a", 256, 257, TOKEN_INVALID},
        {"token_sha256", "a", 64, 63, DIGEST_INVALID},
        {"token_sha256", "F", 64, 65, DIGEST_INVALID},
    };
    EACH_OF (cases, i) {
        check(problem_with_many(cases[i].name, cases[i].letter, cases[i].last) == PROBLEM_NONE,
              "%s refuses %zu letters", cases[i].name, cases[i].last);
        check(problem_with_many(cases[i].name, cases[i].letter, cases[i].beyond) ==
                  cases[i].problem,
              "%s of %zu letters", cases[i].name, cases[i].beyond);
    }
}

static void a_tariffs_fields_must_agree(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *body;
        enum problem problem;
    } cases[] = {
        {"{}", FIELD_MISSING},
        {"{'price_per_kwh':1,'blocks':[{'price_per_kwh':1}]}", FIELD_EXCLUDES_ANOTHER},
        {"{'blocks':[{'up_to':5,'price_per_kwh':1}]}", BLOCKS_INVALID},
        {"{'blocks':[{'price_per_kwh':1},{'price_per_kwh':2}]}", BLOCKS_INVALID},
        {"{'blocks':[{'up_to':5,'price_per_kwh':1},{'up_to':5,'price_per_kwh':2},{'price_per_kwh':"
         "3}]}",
         BLOCKS_INVALID},
        {"{'blocks':[{'up_to':5,'price_per_kwh':1},{'up_to':5.001,'price_per_kwh':2},{'price_per_"
         "kwh':3}]}",
         PROBLEM_NONE},
        {"{'price_per_kwh':1,'effective_from':'2026-01-01','effective_until':'2026-01-01'}",
         FIELD_OUT_OF_ORDER},
    };
    g_autoptr(Arena) arena = arena_new(4096);
    EACH_OF (cases, i) {
        struct complaint complaint = {0};
        try_command(arena, (struct sketch){"tariff.save", 1, 0, cases[i].body}, &complaint);
        check(complaint.problem == cases[i].problem, "%s", cases[i].body);
    }
}

TESTS(RUN(every_field_of_every_request_and_answer_has_a_term),
      RUN(a_number_may_reach_its_limit_and_no_further), RUN(a_texts_length_is_counted_in_letters),
      RUN(a_tariffs_fields_must_agree), RUN(a_name_may_mean_something_else_in_one_message))
