/* Readings, rollover, replacement, and the subscribers whose meters they are. */
#include "support/actions.h"
#include "support/harness.h"

static const struct station *station_with_fee(void)
{
    const struct station *station = new_station();
    given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    return station;
}

#define IN_MARCH "'read_at':'2025-03-10'"

static void consumption_is_the_advance_times_the_multiplier(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *meter =
        given_meter_at(station, given_subscriber(station, 5000), 1200, "'multiplier':'2.5'");

    assert_shows(read_meter(station, meter, 1220, NULL),
                 "previous_reading=1200 consumption=50 amount=16000.00 arrears=5000.00 "
                 "total=21000.00 balance=21000.00");
}

static const struct answer *correct_rollover(const struct station *station, const char *invoice,
                                             int reading)
{
    return post(station->manager, text("/v1/invoices/%s/correct", invoice),
                "{'reading':%d,'rollover':true,'reason':'A slip'}", reading);
}

static void a_lower_reading_needs_rollover_and_known_digits(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *ali = given_subscriber(station, 0);
    const char *unknown = given_meter_at(station, ali, 99980, NULL);
    const char *five = given_meter_at(station, ali, 99980, "'digits':5");

    assert_problem(read_meter(station, unknown, 30, "'rollover':true"), 422,
                   "READING_BELOW_PREVIOUS");
    assert_problem(read_meter(station, five, 30, NULL), 422, "READING_BELOW_PREVIOUS");
    assert_problem(read_meter(station, five, 100000, NULL), 422, "READING_EXCEEDS_DIGITS");
    const char *invoice =
        assert_shows(read_meter(station, five, 30, "'rollover':true"), "consumption=50");
    assert_problem(correct_bill(station, invoice, 9999), 422, "READING_BELOW_PREVIOUS");
    assert_shows(correct_rollover(station, invoice, 20), "consumption=40");
}

static void the_second_of_two_phones_is_superseded(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *meter = given_meter_at(station, given_subscriber(station, 0), 1200, NULL);
    assert_applied(read_meter(station, meter, 1250, "'previous_reading':1200"));

    const struct answer *second = read_meter(station, meter, 1251, "'previous_reading':1200");

    assert_field(assert_problem(second, 409, "READING_SUPERSEDED"), "previous_reading", "1250");
}

static void a_replaced_meters_consumption_is_on_the_next_invoice(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *old = given_meter_at(station, given_subscriber(station, 0), 4000, NULL);
    const char *fresh = assert_shows(swap_meter(station, old, 4030, 5), "unbilled_consumption=30");

    assert_problem(read_meter(station, old, 4030, NULL), 409, "METER_REMOVED");
    const char *invoice =
        assert_shows(read_meter(station, fresh, 25, NULL), "consumption=50 amount=16000.00");
    assert_applied(void_bill(station, invoice));
    assert_shows(read_meter(station, fresh, 25, NULL), "consumption=50 amount=16000.00");
    assert_shows(read_meter(station, fresh, 26, NULL), "consumption=1");
}

static void the_new_meter_continues_the_old_ones_cycle(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(
        station, "'fixed_fee':1000,'blocks':[{'up_to':50,'price_per_kwh':1},{'price_per_kwh':10}]");
    const char *old = given_meter(station, given_subscriber(station, 0));
    assert_shows(read_meter(station, old, 40, IN_MARCH), "amount=1040.00");
    const char *fresh = id_made_by(swap_meter(station, old, 45, 0));

    assert_shows(read_meter(station, fresh, 15, IN_MARCH), "consumption=20 amount=110.00");
}

static void mending_a_replaced_meters_invoice_loses_no_consumption(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *old = given_meter_at(station, given_subscriber(station, 0), 4000, NULL);
    const char *invoice = given_invoice(station, old, 4020);
    const char *fresh = id_made_by(swap_meter(station, old, 4030, 5));

    assert_problem(correct_bill(station, invoice, 4031), 422, "READING_ABOVE_FINAL");
    invoice = assert_shows(correct_bill(station, invoice, 4030), "consumption=30");
    assert_shows(get(station->manager, "/v1/meters/%s", fresh), "unbilled_consumption=0");
    assert_applied(void_bill(station, invoice));
    assert_shows(read_meter(station, fresh, 25, NULL), "consumption=50 amount=16000.00");
    assert_books_sound(station);
}

static void a_replaced_meters_invoice_is_corrected_across_a_whole_turn(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *old = given_meter_at(station, given_subscriber(station, 0), 50, "'digits':2");
    const char *invoice =
        assert_shows(read_meter(station, old, 5, "'rollover':true"), "consumption=55");
    const char *fresh = assert_shows(swap_meter(station, old, 80, 0), "unbilled_consumption=75");

    assert_shows(correct_rollover(station, invoice, 15), "consumption=65");
    assert_shows(read_meter(station, fresh, 0, NULL), "consumption=65");
}

static void remove_meter(const struct station *station, const char *meter)
{
    assert_applied(post(station->manager, text("/v1/meters/%s/remove", meter), "{}"));
}

static void a_void_cannot_strand_what_a_removed_meter_inherited(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *ali = given_subscriber(station, 0);
    const char *fresh =
        id_made_by(swap_meter(station, given_meter_at(station, ali, 4000, NULL), 4030, 5));
    const char *inheriting = given_invoice(station, fresh, 25);
    const char *plain = given_invoice(station, fresh, 35);
    remove_meter(station, fresh);

    assert_applied(void_bill(station, plain));
    assert_problem(void_bill(station, inheriting), 409, "CONSUMPTION_WOULD_BE_LOST");
    assert_balance(station, ali, "16000.00");
    assert_shows(correct_bill(station, inheriting, 5), "consumption=30 amount=10000.00");
    assert_shows(get(station->manager, "/v1/meters/%s", fresh), "unbilled_consumption=0");
    assert_books_sound(station);
}

static void a_replaced_meters_invoice_gives_nothing_to_a_removed_one(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *old = given_meter_at(station, given_subscriber(station, 0), 4000, NULL);
    const char *invoice = given_invoice(station, old, 4030);
    remove_meter(station, id_made_by(swap_meter(station, old, 4030, 0)));

    assert_problem(void_bill(station, invoice), 409, "CONSUMPTION_WOULD_BE_LOST");
    assert_problem(correct_bill(station, invoice, 4020), 409, "CONSUMPTION_WOULD_BE_LOST");
    assert_books_sound(station);
}

static void a_serial_is_unique_among_meters_in_service(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    struct request meter = prepare(station->collector, "/v1/meters",
                                   "{'subscriber_id':'%s','serial':'SN 7','initial_reading':0}",
                                   given_subscriber(station, 0));
    const char *first = id_made_by(ask(meter));

    assert_problem(ask(with_key(meter, new_key())), 409, "METER_SERIAL_DUPLICATE");
    const char *fresh = id_made_by(swap_meter(station, first, 3, 0));
    assert_applied(ask(with_key(meter, new_key())));
    assert_problem(post(station->manager, text("/v1/meters/%s/remove", fresh), "{}"), 409,
                   "METER_HAS_UNBILLED");
}

static void an_archived_subscriber_keeps_their_history_and_can_only_pay(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_with_fee();
    const char *ali = given_subscriber(station, 500);
    const char *meter = given_meter(station, ali);
    assert_shows(post(station->manager, text("/v1/subscribers/%s/archive", ali), "{}"),
                 "archived=true");

    assert_problem(read_meter(station, meter, 1, NULL), 409, "SUBSCRIBER_ARCHIVED");
    assert_shows(take_cash(station, ali, 200, NULL), "balance=300.00");
    assert_shows(get(station->manager, "/v1/subscribers/%s/ledger", ali), "items.0.amount=500.00");
    assert_shows(post(station->manager, text("/v1/subscribers/%s/restore", ali), "{}"),
                 "archived=false");
    assert_shows(read_meter(station, meter, 1, NULL), "total=1600.00");
}

STORIES(STORY(consumption_is_the_advance_times_the_multiplier),
        STORY(a_lower_reading_needs_rollover_and_known_digits),
        STORY(the_second_of_two_phones_is_superseded),
        STORY(a_replaced_meters_consumption_is_on_the_next_invoice),
        STORY(the_new_meter_continues_the_old_ones_cycle),
        STORY(mending_a_replaced_meters_invoice_loses_no_consumption),
        STORY(a_replaced_meters_invoice_is_corrected_across_a_whole_turn),
        STORY(a_void_cannot_strand_what_a_removed_meter_inherited),
        STORY(a_replaced_meters_invoice_gives_nothing_to_a_removed_one),
        STORY(a_serial_is_unique_among_meters_in_service),
        STORY(an_archived_subscriber_keeps_their_history_and_can_only_pay))
