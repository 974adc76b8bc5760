/* Which price applies; fees, blocks and billing cycles. */
#include "support/actions.h"
#include "support/harness.h"

#define IN_MARCH "'read_at':'2025-03-10'"
#define IN_APRIL "'read_at':'2025-04-10'"

static const char *new_connection(const struct station *station)
{
    return given_meter(station, given_subscriber(station, 0));
}

static void the_price_is_the_one_in_force_on_arrival(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(station, "'price_per_kwh':100,'effective_from':'2025-01-01'");
    const char *current =
        given_tariff_of(station, "'price_per_kwh':300,'effective_from':'2025-06-01'");
    given_tariff_of(station, "'price_per_kwh':200,'effective_from':'2025-02-01'");
    given_tariff_of(station, "'price_per_kwh':900,'effective_from':'2999-01-01'");
    const char *meter = new_connection(station);

    assert_shows(read_meter(station, meter, 1, IN_MARCH),
                 text("amount=300.00 tariff_id=%s", current));
    assert_shows(read_meter(station, meter, 2, "'read_at':'3000-01-01'"), "amount=300.00");
}

static void a_subscribers_own_price_holds_within_its_dates(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *terms, *amount;
    } cases[] = {
        {"'effective_from':'2025-01-01'", "amount=1200.00"},
        {"'fixed_fee':0", "amount=200.00"},
        {"'fixed_fee':50,'effective_until':'2999-01-01'", "amount=250.00"},
        {"'effective_from':'2025-01-01','effective_until':'2025-06-01'", "amount=1300.00"},
        {"'effective_from':'2999-01-01'", "amount=1300.00"},
    };
    const struct station *station = new_station();
    given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *ali = given_subscriber(station, 0);
        given_tariff_of(station,
                        text("'subscriber_id':'%s','price_per_kwh':200,%s", ali, cases[i].terms));
        assert_shows(read_meter(station, given_meter(station, ali), 1, IN_MARCH), cases[i].amount);
    }
}

static void the_phones_price_counts_until_a_station_tariff_is_saved(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *meter = new_connection(station);
    const char *huda = given_subscriber(station, 0);
    given_tariff_of(station, text("'subscriber_id':'%s','price_per_kwh':200", huda));

    assert_problem(read_meter(station, meter, 1, NULL), 422, "PRICE_MISSING");
    assert_shows(read_meter(station, meter, 1, "'price_per_kwh':7"), "amount=7.00 tariff_id=null");
    assert_shows(read_meter(station, given_meter(station, huda), 1, "'price_per_kwh':7"),
                 "amount=200.00");

    given_tariff_of(station, "'price_per_kwh':900,'effective_from':'2999-01-01'");
    assert_problem(read_meter(station, meter, 2, "'price_per_kwh':7"), 422, "PRICE_MISSING");
    given_tariff(station, 300);
    assert_shows(read_meter(station, meter, 2, "'price_per_kwh':7"), "amount=300.00");
}

static void a_correction_keeps_the_originals_tariff(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *old = given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    const char *invoice = given_invoice(station, new_connection(station), 500);
    given_tariff_of(station, "'price_per_kwh':400,'fixed_fee':2000");

    assert_shows(correct_bill(station, invoice, 50), text("amount=16000.00 tariff_id=%s", old));
}

static void the_fee_is_charged_once_per_meter_per_cycle(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    const char *ali = given_subscriber(station, 0);
    const char *meter = given_meter(station, ali);

    assert_shows(read_meter(station, meter, 1, IN_MARCH), "amount=1300.00 lines.1.kind=fixed_fee");
    assert_shows(read_meter(station, meter, 2, IN_MARCH), "amount=300.00");
    assert_shows(read_meter(station, meter, 3, IN_APRIL), "amount=1300.00");
    assert_shows(read_meter(station, meter, 4, IN_MARCH), "amount=300.00");
    assert_shows(read_meter(station, given_meter(station, ali), 1, IN_MARCH), "amount=1300.00");
}

static void blocks_apply_to_the_cycles_running_consumption(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(station, "'blocks':[{'up_to':50,'price_per_kwh':1},{'up_to':100,'price_per_kwh'"
                             ":10},{'price_per_kwh':100}]");
    const char *meter = new_connection(station);

    assert_shows(read_meter(station, meter, 50, IN_MARCH), "amount=50.00");
    const char *second = assert_shows(read_meter(station, meter, 101, IN_MARCH),
                                      "lines.0.consumption=50 lines.1.consumption=1 amount=600.00");
    assert_applied(void_bill(station, second));
    assert_shows(read_meter(station, meter, 60, IN_MARCH), "amount=100.00");
    assert_shows(read_meter(station, meter, 120, IN_APRIL), "amount=150.00");
}

static void a_late_reading_goes_on_from_its_own_cycle(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(station, "'blocks':[{'up_to':50,'price_per_kwh':1},{'price_per_kwh':10}],"
                             "'fixed_fee':1000");
    const char *old = new_connection(station);
    assert_shows(read_meter(station, old, 40, IN_MARCH), "amount=1040.00");
    assert_shows(read_meter(station, old, 80, IN_APRIL), "amount=1040.00");
    const char *meter = id_made_by(swap_meter(station, old, 80, 0));

    const char *late = assert_shows(read_meter(station, meter, 30, IN_MARCH), "amount=210.00");
    late = assert_shows(correct_bill(station, late, 20), "amount=110.00");
    const char *next = assert_shows(read_meter(station, meter, 35, IN_APRIL), "amount=60.00");

    assert_applied(void_bill(station, next));
    assert_applied(void_bill(station, late));
    assert_shows(read_meter(station, meter, 11, IN_MARCH), "amount=20.00");
    assert_shows(read_meter(station, meter, 12, "'read_at':'2025-02-10'"), "amount=1001.00");
    assert_books_sound(station);
}

static void a_late_reading_looks_back_many_invoices_at_a_time(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(station, "'price_per_kwh':1,'fixed_fee':1000");
    const char *meter = new_connection(station);
    assert_shows(read_meter(station, meter, 1, IN_MARCH), "amount=1001.00");
    for (int reading = 2; reading < 70; reading++)
        assert_applied(read_meter(station, meter, reading, IN_APRIL));
    double loads = metric("billing", "sanad_loads_total");

    assert_shows(read_meter(station, meter, 70, IN_MARCH), "amount=1.00");

    assert_in_range(metric("billing", "sanad_loads_total") - loads, 3, 5);
}

/* A cycle charges its fee at its first instant, and not again at its last. */
static void assert_cycles_begin(const char *options, const char *const *starts)
{
    const struct station *station =
        new_station_with(text("--currency YER --country YE %s", options));
    given_tariff_of(station, "'price_per_kwh':0,'fixed_fee':1000");
    const char *meter = new_connection(station);
    for (const char *const *start = starts; *start != NULL; start++) {
        const char *just_before =
            sql("SELECT to_json(timestamptz '%s' - interval '1 microsecond') #>> '{}'", *start);
        assert_shows(read_meter(station, meter, 0, text("'read_at':'%s'", just_before)),
                     start == starts ? "amount=1000.00" : "amount=0.00");
        assert_shows(read_meter(station, meter, 0, text("'read_at':'%s'", *start)),
                     "amount=1000.00");
    }
}

static void months_turn_at_the_stations_midnight(void **state G_GNUC_UNUSED)
{
    assert_cycles_begin("--timezone Asia/Aden",
                        (const char *[]){"2024-11-30T21:00:00Z", "2024-12-31T21:00:00Z",
                                         "2025-01-31T21:00:00Z", NULL});
    assert_cycles_begin("--timezone America/New_York",
                        (const char *[]){"2025-03-01T05:00:00Z", "2025-04-01T04:00:00Z", NULL});
}

static void a_months_last_short_cycle_takes_its_odd_days(void **state G_GNUC_UNUSED)
{
    assert_cycles_begin("--timezone Asia/Aden --cycle 15-days",
                        (const char *[]){"2024-01-01T00:00:00+03:00", "2024-01-16T00:00:00+03:00",
                                         "2024-02-01T00:00:00+03:00", "2024-02-16T00:00:00+03:00",
                                         "2024-03-01T00:00:00+03:00", NULL});
    assert_cycles_begin("--timezone Asia/Aden --cycle 10-days",
                        (const char *[]){"2024-01-01T00:00:00+03:00", "2024-01-11T00:00:00+03:00",
                                         "2024-01-21T00:00:00+03:00", "2024-02-01T00:00:00+03:00",
                                         NULL});
}

static void a_late_reading_falls_in_the_open_periods_cycle(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    const char *meter = new_connection(station);
    assert_shows(read_meter(station, meter, 1, IN_MARCH), "amount=1300.00");
    assert_applied(close_until(station, "2025-04-01"));

    assert_shows(read_meter(station, meter, 2, IN_MARCH), "amount=1300.00");
    assert_shows(read_meter(station, meter, 3, IN_APRIL), "amount=300.00");
}

STORIES(STORY(the_price_is_the_one_in_force_on_arrival),
        STORY(a_subscribers_own_price_holds_within_its_dates),
        STORY(the_phones_price_counts_until_a_station_tariff_is_saved),
        STORY(a_correction_keeps_the_originals_tariff),
        STORY(the_fee_is_charged_once_per_meter_per_cycle),
        STORY(blocks_apply_to_the_cycles_running_consumption),
        STORY(a_late_reading_goes_on_from_its_own_cycle),
        STORY(a_late_reading_looks_back_many_invoices_at_a_time),
        STORY(months_turn_at_the_stations_midnight),
        STORY(a_months_last_short_cycle_takes_its_odd_days),
        STORY(a_late_reading_falls_in_the_open_periods_cycle))
