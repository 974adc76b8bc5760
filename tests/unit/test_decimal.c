#include "base/decimal.h"
#include "unit.h"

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

static void numbers_are_written_fixed_or_trimmed(void **state G_GNUC_UNUSED)
{
    static const struct {
        int64_t value;
        int scale;
        const char *fixed, *trimmed;
    } cases[] = {
        {0, 0, "0", "0"},
        {0, 2, "0.00", "0"},
        {-5, 3, "-0.005", "-0.005"},
        {150000, 2, "1500.00", "1500"},
        {150050, 2, "1500.50", "1500.5"},
        {1500, 0, "1500", "1500"},
        {INT64_MAX, 6, "9223372036854.775807", "9223372036854.775807"},
        {INT64_MIN, 2, "-92233720368547758.08", "-92233720368547758.08"},
    };
    EACH_OF (cases, i) {
        assert_string_equal(decimal_fixed(cases[i].value, cases[i].scale).text, cases[i].fixed);
        assert_string_equal(decimal_trimmed(cases[i].value, cases[i].scale).text, cases[i].trimmed);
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
    };
    EACH_OF (cases, i) {
        int64_t result = 0;
        bool fits = decimal_round(cases[i].a, cases[i].b, cases[i].drop, &result);
        check(fits == cases[i].fits && (!fits || result == cases[i].result), "row %zu", i);
    }
}

TESTS(RUN(text_is_read_exactly_or_refused), RUN(a_double_is_trusted_for_fifteen_digits),
      RUN(numbers_are_written_fixed_or_trimmed), RUN(halves_round_away_from_zero))
