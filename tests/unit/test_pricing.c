#include "base/times.h"
#include "invoicing/pricing.h"
#include "unit.h"

#define KWH INT64_C(1000000)  /* of consumption */
#define UNIT INT64_C(1000000) /* of a price */

/* Each line's amount, and then the whole, or "overflow". */
static void assert_billed(struct usage usage, const char *expected)
{
    g_autoptr(Arena) arena = arena_new(1024);
    g_autoptr(GString) amounts = g_string_new("");
    struct bill bill;
    if (price_usage(arena, &usage, &bill)) {
        for (size_t i = 0; i < bill.line_count; i++)
            g_string_append_printf(amounts, "%" G_GINT64_FORMAT " ", bill.lines[i]->amount);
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
        assert_billed((struct usage){.prices = {1, &cases[i].price},
                                     .consumption = cases[i].consumption,
                                     .fee = cases[i].fee,
                                     .currency_digits = cases[i].digits},
                      cases[i].bill);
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
        assert_billed((struct usage){{3, prices},
                                     {2, limits},
                                     .before = cases[i].before,
                                     .consumption = cases[i].consumption},
                      cases[i].bill);
}

static int64_t cycle_on(enum billing_cycle cycle, const char *date)
{
    struct station station = {.timezone = "Asia/Aden", .cycle = cycle};
    int64_t instant = 0;
    assert_true(time_parse(date, time_zone(station.timezone), &instant));
    return cycle_of(&station, instant);
}

static void days_share_a_cycle_by_the_stations_setting(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *first, *second;
        enum billing_cycle cycle;
        bool shared;
    } cases[] = {
        {"2025-01-01", "2025-01-31", CYCLE_MONTH, true},
        {"2025-01-31", "2025-02-01", CYCLE_MONTH, false},
        {"2025-01-01", "2026-01-01", CYCLE_MONTH, false},
        {"2025-01-01", "2025-01-15", CYCLE_15_DAYS, true},
        {"2025-01-15", "2025-01-16", CYCLE_15_DAYS, false},
        {"2025-01-16", "2025-01-31", CYCLE_15_DAYS, true},
        {"2025-01-10", "2025-01-11", CYCLE_10_DAYS, false},
        {"2025-01-11", "2025-01-20", CYCLE_10_DAYS, true},
        {"2025-01-20", "2025-01-21", CYCLE_10_DAYS, false},
        {"2025-01-21", "2025-01-31", CYCLE_10_DAYS, true},
    };
    EACH_OF (cases, i)
        check((cycle_on(cases[i].cycle, cases[i].first) ==
               cycle_on(cases[i].cycle, cases[i].second)) == cases[i].shared,
              "%s and %s", cases[i].first, cases[i].second);
}

TESTS(RUN(a_flat_price_is_one_line_and_a_fee_another),
      RUN(blocks_continue_from_what_the_cycle_has_used),
      RUN(days_share_a_cycle_by_the_stations_setting))
