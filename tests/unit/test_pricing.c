/* From two readings to an amount: consumption, the cycle, the tariff and the bill. */
#include "core/consumption.h"
#include "core/cycles.h"
#include "core/pricing.h"
#include "core/tariffs.h"
#include "unit.h"
#include "vectors/vectors.h"

#define KWH INT64_C(1000000)  /* of consumption */
#define UNIT INT64_C(1000000) /* of a price */

static void a_dial_rolls_over_only_when_told_and_its_digits_are_known(void **state G_GNUC_UNUSED)
{
    static const struct {
        struct dial dial;
        int64_t from, to; /* in thousandths, as the multiplier is */
        bool rollover;
        enum reading_fault fault;
        int64_t consumption;
    } cases[] = {
        {{NONE, 1000}, 100000, 150000, false, READING_OK, 50 * KWH},
        {{NONE, 1000}, 100000, 100000, true, READING_OK, 0},
        {{NONE, 1500}, 0, 1, false, READING_OK, 1500},
        {{5, 1000}, 99980000, 30000, true, READING_OK, 50 * KWH},
        {{5, 40000}, 99999999, 0, true, READING_OK, 40000},
        {{5, 1000}, 10000, 30000, true, READING_OK, 20 * KWH},
        {{5, 1000}, 99980000, 30000, false, READING_WENT_BACK, 0},
        {{NONE, 1000}, 99980000, 30000, true, READING_WENT_BACK, 0},
        {{3, 1000}, 0, 999999, false, READING_OK, 999999000},
        {{3, 1000}, 0, 1000000, false, READING_BEYOND_DIAL, 0},
        {{12, 1000}, 0, 999999999999, false, READING_OK, 999999999999000},
        {{12, 1000}, 0, 1000000000000, false, READING_TOO_FAR, 0},
        {{12, 999999999}, 1, 0, true, READING_TOO_FAR, 0},
    };
    EACH_OF (cases, i) {
        int64_t consumption = 0;
        enum reading_fault fault = dial_consumption(cases[i].dial, cases[i].from, cases[i].to,
                                                    cases[i].rollover, &consumption);
        check(fault == cases[i].fault &&
                  (fault != READING_OK || consumption == cases[i].consumption),
              "row %zu", i);
    }
}

static void a_cycle_is_known_by_its_first_day(void **state G_GNUC_UNUSED)
{
    EACH_VECTOR (vector, "cycles", "days")
        assert_int_equal(
            cycle_first_day(vector_text(vector, "cycle"), vector_number(vector, "day")),
            vector_number(vector, "first_day"));
}

static void of_the_latest_days_tariffs_the_last_saved_wins(void **state G_GNUC_UNUSED)
{
    /* A day is 10 long. */
    static const struct tariff_dates last_saved_first[] = {
        {20, 30, 2}, {40, NONE, 4}, {25, 35, 2}, {10, NONE, 1}, {50, 50, 5}};
    static const struct {
        int64_t at;
        int chosen;
    } cases[] = {{9, -1}, {10, 3}, {19, 3}, {20, 0}, {29, 0}, {30, 2}, {35, 3}, {40, 1}, {50, 1}};
    EACH_OF (cases, i) {
        struct tariff_choice choice = {cases[i].at, NONE};
        int chosen = -1;
        EACH_OF (last_saved_first, j)
            if (tariff_consider(&choice, last_saved_first[j]))
                chosen = (int)j;
        check(chosen == cases[i].chosen, "row %zu chose %d", i, chosen);
    }
}

static void price_and_fee_are_the_subscribers_else_the_stations(void **state G_GNUC_UNUSED)
{
    const struct tariff_found never = {false, false, NONE}, ended = {true, false, NONE};
    const struct tariff_found no_fee = {true, true, NONE}, free = {true, true, 0};
    const struct tariff_found five = {true, true, 5}, seven = {true, true, 7};
    const struct {
        struct tariff_found own, station;
        enum price_source source;
        int64_t fee;
    } cases[] = {
        {five, seven, PRICE_FROM_SUBSCRIBER, 5}, {no_fee, seven, PRICE_FROM_SUBSCRIBER, 7},
        {free, seven, PRICE_FROM_SUBSCRIBER, 0}, {no_fee, never, PRICE_FROM_SUBSCRIBER, 0},
        {ended, seven, PRICE_FROM_STATION, 7},   {never, no_fee, PRICE_FROM_STATION, 0},
        {never, never, PRICE_FROM_REQUEST, 0},   {ended, never, PRICE_FROM_REQUEST, 0},
        {never, ended, PRICE_FROM_NOWHERE, 0},
    };
    EACH_OF (cases, i)
        check(tariff_price_source(cases[i].own, cases[i].station) == cases[i].source &&
                  tariff_cycle_fee(cases[i].own, cases[i].station) == cases[i].fee,
              "row %zu", i);
}

/* Each line's amount, any fee, and then the whole, or "overflow". */
static void assert_billed(struct usage usage, struct cycle_use *used, const char *expected)
{
    g_autoptr(GString) amounts = g_string_new("");
    struct bill bill;
    if (price_usage(&usage, used, &bill)) {
        for (size_t i = 0; i < bill.line_count; i++)
            g_string_append_printf(amounts, "%" G_GINT64_FORMAT " ", bill.lines[i].amount);
        if (bill.fee > 0)
            g_string_append_printf(amounts, "%" G_GINT64_FORMAT " ", bill.fee);
        g_string_append_printf(amounts, "= %" G_GINT64_FORMAT, bill.amount);
    }
    assert_string_equal(amounts->len > 0 ? amounts->str : "overflow", expected);
}

static void a_flat_price_is_one_line_and_a_fee_another(void **state G_GNUC_UNUSED)
{
    static const struct {
        int64_t consumption, price, fee;
        int digits;
        const char *bill;
    } cases[] = {
        {50 * KWH, 300 * UNIT, 100000, 2, "1500000 100000 = 1600000"},
        {0, 300 * UNIT, 0, 2, "0 = 0"},
        {KWH, 1005000, 0, 2, "101 = 101"},
        {KWH, 1004999, 0, 2, "100 = 100"},
        {KWH, 1005000, 0, 0, "1 = 1"},
        {KWH, 1005000, 0, 3, "1005 = 1005"},
        {999999999999 * KWH, UNIT, 99, 2, "99999999999900 99 = 99999999999999"},
        {999999999999 * KWH, UNIT, 100, 2, "overflow"},
        {1000000000000 * KWH, UNIT, 0, 2, "overflow"},
        {INT64_MAX - 1, 999999999 * UNIT, 0, 3, "overflow"},
    };
    EACH_OF (cases, i)
        assert_billed((struct usage){.blocks = {1, &cases[i].price, NULL},
                                     .consumption = cases[i].consumption,
                                     .cycle_fee = cases[i].fee,
                                     .currency_digits = cases[i].digits},
                      &(struct cycle_use){0}, cases[i].bill);
}

static void blocks_continue_from_what_the_cycle_has_used(void **state G_GNUC_UNUSED)
{
    static const int64_t prices[] = {UNIT, 10 * UNIT, 100 * UNIT};
    static const int64_t limits[] = {50000, 100000};
    static const struct {
        int64_t before, consumption;
        const char *bill;
    } cases[] = {
        {0, 50 * KWH, "50 = 50"},
        {0, 50 * KWH + 1, "50 0 = 50"},
        {0, 101 * KWH, "50 500 100 = 650"},
        {49 * KWH, 2 * KWH, "1 10 = 11"},
        {50 * KWH, KWH, "10 = 10"},
        {100 * KWH, KWH, "100 = 100"},
        {50 * KWH - KWH / 2, KWH / 2 + KWH / 20, "1 1 = 2"},
        {INT64_MAX - 1, 2, "overflow"},
    };
    EACH_OF (cases, i)
        assert_billed((struct usage){{3, prices, limits}, .consumption = cases[i].consumption},
                      &(struct cycle_use){cases[i].before, false}, cases[i].bill);
}

static void a_cycle_has_one_fee_and_a_refused_bill_uses_nothing(void **state G_GNUC_UNUSED)
{
    static const int64_t price = 1000 * UNIT;
    static const struct {
        int64_t consumption, fee;
        const char *bill;
    } steps[] = {
        {KWH, 0, "1000 = 1000"},
        {1000000000 * KWH, 50, "overflow"},
        {KWH, 50, "1000 50 = 1050"},
        {KWH, 50, "1000 = 1000"},
    };
    struct cycle_use used = {0};
    EACH_OF (steps, i)
        assert_billed((struct usage){{1, &price, NULL}, steps[i].consumption, steps[i].fee, 0},
                      &used, steps[i].bill);
    assert_int_equal(used.consumption, 3 * KWH);
}

TESTS(RUN(a_dial_rolls_over_only_when_told_and_its_digits_are_known),
      RUN(a_cycle_is_known_by_its_first_day), RUN(of_the_latest_days_tariffs_the_last_saved_wins),
      RUN(price_and_fee_are_the_subscribers_else_the_stations),
      RUN(a_flat_price_is_one_line_and_a_fee_another),
      RUN(blocks_continue_from_what_the_cycle_has_used),
      RUN(a_cycle_has_one_fee_and_a_refused_bill_uses_nothing))
