#include "api/operations.h"
#include "api/terms.h"
#include "core/quantities.h"
#include "unit.h"
#include "vectors/vectors.h"

#define MARK "\x1f"

static void text_is_read_exactly_or_refused(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *text;
        int scale;
        enum decimal_fault fault;
        int64_t value;
    } cases[] = {
        {"0", 2, DECIMAL_OK, 0},
        {"1500", 2, DECIMAL_OK, 150000},
        {"+1500.5", 2, DECIMAL_OK, 150050},
        {"-0.01", 2, DECIMAL_OK, -1},
        {".5", 1, DECIMAL_OK, 5},
        {"007", 0, DECIMAL_OK, 7},
        {"1500.0000", 0, DECIMAL_OK, 1500},
        {"0.001", 2, DECIMAL_TOO_PRECISE, 0},
        {"1.5", 0, DECIMAL_TOO_PRECISE, 0},
        {"0.000001", 6, DECIMAL_OK, 1},
        {"0.0000001", 6, DECIMAL_TOO_PRECISE, 0},

        {"92233720368547758.07", 2, DECIMAL_OK, INT64_MAX},
        {"92233720368547758.08", 2, DECIMAL_TOO_LARGE, 0},
        {"-9223372036854775807", 0, DECIMAL_OK, -INT64_MAX},
        {"92233720368547759", 2, DECIMAL_TOO_LARGE, 0},

        {"1" MARK "500", 2, DECIMAL_OK, 150000},
        {"1,500.00", 2, DECIMAL_OK, 150000},
        {"1,500,000", 0, DECIMAL_OK, 1500000},
        {"1.500", 3, DECIMAL_OK, 1500},
        {"1,500", 2, DECIMAL_AMBIGUOUS, 0},
        {"1,5", 2, DECIMAL_AMBIGUOUS, 0},
        {"1500,000", 2, DECIMAL_AMBIGUOUS, 0},
        {"1.500", 2, DECIMAL_AMBIGUOUS, 0},

        {"", 2, DECIMAL_MALFORMED, 0},
        {"-", 2, DECIMAL_MALFORMED, 0},
        {".", 2, DECIMAL_MALFORMED, 0},
        {"--1", 2, DECIMAL_MALFORMED, 0},
        {"1,", 2, DECIMAL_MALFORMED, 0},
        {"1" MARK "50", 2, DECIMAL_MALFORMED, 0},
        {"1.2.3", 2, DECIMAL_MALFORMED, 0},
        {"1 500", 2, DECIMAL_MALFORMED, 0},
        {"1e3", 2, DECIMAL_MALFORMED, 0},
        {"0x10", 2, DECIMAL_MALFORMED, 0},
        {"NaN", 2, DECIMAL_MALFORMED, 0},
    };
    EACH_OF (cases, i) {
        int64_t value = 0;
        enum decimal_fault fault = decimal_parse(cases[i].text, cases[i].scale, &value);
        check(fault == cases[i].fault && (fault != DECIMAL_OK || value == cases[i].value),
              "\"%s\" gave fault %d", cases[i].text, fault);
    }
}

static void a_double_is_trusted_for_fifteen_digits(void **state G_GNUC_UNUSED)
{
    static const struct {
        double number;
        int scale;
        enum decimal_fault fault;
        int64_t value;
    } cases[] = {
        {0.1, 2, DECIMAL_OK, 10},
        {1.005, 6, DECIMAL_OK, 1005000},
        {-0.0, 2, DECIMAL_OK, 0},
        {1e-6, 6, DECIMAL_OK, 1},
        {1e-7, 6, DECIMAL_TOO_PRECISE, 0},
        {1.005, 2, DECIMAL_TOO_PRECISE, 0},
        {999999999999.999, 3, DECIMAL_OK, 999999999999999},
        {999999999999.9999, 4, DECIMAL_INEXACT, 0},
        {0.30000000000000004, 2, DECIMAL_INEXACT, 0},
        {999999999999999.0, 0, DECIMAL_OK, 999999999999999},
        {1e15, 0, DECIMAL_TOO_LARGE, 0},
        {-1e300, 0, DECIMAL_TOO_LARGE, 0},
    };
    EACH_OF (cases, i) {
        int64_t value = 0;
        enum decimal_fault fault = decimal_from_double(cases[i].number, cases[i].scale, &value);
        check(fault == cases[i].fault && (fault != DECIMAL_OK || value == cases[i].value),
              "%.17g gave fault %d", cases[i].number, fault);
    }
}

static void a_field_is_read_as_it_is_typed_or_refused(void **state G_GNUC_UNUSED)
{
    EACH_VECTOR (vector, "decimals", "typed") {
        const json_t *typed = json_object_get(vector, "typed");
        g_autofree char *text = g_strdup(json_string_value(typed));
        struct quantity quantity;
        assert_true(quantity_named(vector_text(vector, "field"), 2, &quantity));
        int64_t value = 0;
        enum decimal_fault fault =
            text != NULL ? quantity_from_typed(quantity, text, &value)
                         : quantity_from_double(quantity, json_number_value(typed), &value);
        struct decimal_text read = decimal_trimmed(value, quantity.scale);
        check(g_strcmp0(fault == DECIMAL_OK ? read.text : NULL, vector_text(vector, "value")) == 0,
              "%s gave fault %d", json_dumps(vector, 0), fault);
    }
}

static void assert_quantities_agree(const ProtobufCMessageDescriptor *message)
{
    for (unsigned i = 0; i < message->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->fields[i];
        const struct term *term = field_term(field);
        struct quantity phones, servers = term_quantity(term, 2);
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            assert_quantities_agree(field->descriptor);
        else if (quantity_named(field->name, 2, &phones))
            check(phones.scale == servers.scale && phones.sign == servers.sign &&
                      phones.limit == servers.limit,
                  "quantity_named differs on %s.%s", message->name, field->name);
        else
            check(term->type != TERM_MONEY && term->type != TERM_DECIMAL,
                  "quantity_named lacks %s.%s", message->name, field->name);
    }
}

static void the_phone_knows_every_amount_and_reading_of_every_request(void **state G_GNUC_UNUSED)
{
    for (unsigned kind = 0; kind < OPERATION_KINDS; kind++) {
        const struct operation *operation = operation_of_kind(kind);
        if (operation != NULL && !operation_is_internal(operation))
            assert_quantities_agree(operation_request(operation));
    }
}

static void numbers_are_written_fixed_or_trimmed(void **state G_GNUC_UNUSED)
{
    EACH_VECTOR (vector, "decimals", "written") {
        int64_t units = g_ascii_strtoll(vector_text(vector, "units"), NULL, 10);
        int scale = vector_number(vector, "scale");
        assert_string_equal(decimal_fixed(units, scale).text, vector_text(vector, "fixed"));
        assert_string_equal(decimal_trimmed(units, scale).text, vector_text(vector, "trimmed"));
    }
}

static void halves_round_away_from_zero(void **state G_GNUC_UNUSED)
{
    static const struct {
        int64_t a, b;
        int drop;
        bool fits;
        int64_t result;
    } cases[] = {
        {1, 1005, 1, true, 101},
        {1, 1004, 1, true, 100},
        {-1, 1005, 1, true, -101},
        {1, 25, 1, true, 3},
        {-1, 4, 1, true, 0},
        {INT64_MAX, 1000, 3, true, INT64_MAX},
        {INT64_MAX, 1001, 3, false, 0},
        {INT64_MIN, 1, 0, true, INT64_MIN},
        {INT64_MIN, -1, 0, false, 0},
        {INT64_MAX, 1000000000000000000, 18, true, INT64_MAX},
        {INT64_MIN, INT64_MIN, 18, false, 0},
        {INT64_C(1) << 32, INT64_C(1) << 32, 0, false, 0},
    };
    EACH_OF (cases, i) {
        int64_t result = 0;
        bool fits = decimal_round(cases[i].a, cases[i].b, cases[i].drop, &result);
        check(fits == cases[i].fits && (!fits || result == cases[i].result), "row %zu", i);
    }
}

TESTS(RUN(text_is_read_exactly_or_refused), RUN(a_double_is_trusted_for_fifteen_digits),
      RUN(a_field_is_read_as_it_is_typed_or_refused),
      RUN(the_phone_knows_every_amount_and_reading_of_every_request),
      RUN(numbers_are_written_fixed_or_trimmed), RUN(halves_round_away_from_zero))
