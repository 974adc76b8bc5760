/* Closing a period, late entries and wrong clocks; and a whole month, end to end. */
#include "support/actions.h"
#include "support/harness.h"

#define MARCH "from=2025-03-01&until=2025-04-01"
#define END_OF_MARCH "2025-03-31T21:00:00Z"

static const char *opened_in_march(const struct station *station, int balance)
{
    return id_made_by(
        post(station->manager, "/v1/subscribers",
             "{'name':'Ali','phone':'771234567','opening_balance':%d,'occurred_at':'2025-03-01'}",
             balance));
}

static void until_is_after_the_last_close_and_not_in_the_future(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_problem(close_until(station, "2999-01-01"), 422, "PERIOD_IN_FUTURE");
    assert_shows(close_until(station, "2025-04-01"), "from=null until=" END_OF_MARCH);
    assert_problem(close_until(station, END_OF_MARCH), 422, "PERIOD_ALREADY_CLOSED");
    assert_shows(close_until(station, "2025-03-31T21:00:00.000001Z"), "from=" END_OF_MARCH);
}

static void a_close_carries_the_balance_at_until_across_the_boundary(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = opened_in_march(station, 1000);
    const char *settled = opened_in_march(station, 50);
    assert_applied(take_cash(station, settled, 50, "'received_at':'2025-03-02'"));
    assert_applied(take_cash(station, ali, 100, "'received_at':'2025-03-31T20:59:59.999999Z'"));
    assert_applied(take_cash(station, ali, 10, "'received_at':'" END_OF_MARCH "'"));

    assert_applied(close_until(station, "2025-04-01"));

    assert_shows(get(station->manager, "/v1/subscribers/%s/ledger", ali),
                 "items.3.kind=closing items.3.amount=-900.00 "
                 "items.3.effective_at=2025-03-31T20:59:59.999999Z "
                 "items.4.kind=opening items.4.amount=900.00 items.4.balance=890.00 "
                 "items.4.effective_at=" END_OF_MARCH);
    assert_field(get(station->manager, "/v1/subscribers/%s/ledger", settled), "items.2", NULL);
    assert_shows(get(station->manager, "/v1/reports/summary"),
                 "billed=0.00 collected=160.00 outstanding=890.00");
    assert_shows(get(station->manager, "/v1/reports/ageing?until=2025-04-10"),
                 "days_0_30=0.00 days_31_60=890.00");
}

static void a_closing_pair_is_no_charge_on_an_invoice(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    const char *ali = opened_in_march(station, 0);
    const char *invoice =
        id_made_by(read_meter(station, given_meter(station, ali), 100, "'read_at':'2025-03-05'"));
    assert_applied(close_until(station, "2025-04-01"));

    assert_shows(get(station->manager, "/v1/invoices/%s", invoice),
                 "status=unpaid remaining=1000.00");
    assert_applied(correct_bill(station, invoice, 90));

    assert_shows(get(station->manager, "/v1/subscribers/%s/ledger", ali),
                 "items.3.kind=void items.3.occurred_at=2025-03-04T21:00:00Z "
                 "items.3.effective_at=" END_OF_MARCH
                 " items.4.kind=invoice items.4.occurred_at=2025-03-04T21:00:00Z "
                 "items.4.effective_at=" END_OF_MARCH);
    assert_shows(get(station->manager, "/v1/reports/summary?" MARCH),
                 "billed=1000.00 outstanding=1000.00");
}

static void a_wrong_or_absent_clock_gives_the_time_of_arrival(void **state G_GNUC_UNUSED)
{
    static const char *const clocks[] = {NULL, "'received_at':'1999-12-31T23:59:59Z'",
                                         "'received_at':'0001-01-01T00:00:00Z'",
                                         "'received_at':'2999-01-01T00:00:00Z'"};
    const struct station *station = new_station();
    const char *ali = opened_in_march(station, 1000);
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++)
        assert_sql("t|t",
                   "SELECT occurred_at = arrived_at, effective_at = arrived_at FROM ledger JOIN "
                   "receipts USING (station) WHERE station = %d AND document_id = id AND id = '%s'",
                   station->number, id_made_by(take_cash(station, ali, 1, clocks[i])));

    assert_shows(take_cash(station, ali, 1, "'received_at':'2000-01-01T00:00:00Z'"),
                 "received_at=2000-01-01T00:00:00Z");
}

#define READ "'read_at':'2025-03-20'"
#define PAID "'received_at':'2025-03-25'"

static void relieve(const struct station *station, const char *subscriber, const char *kind,
                    int amount)
{
    assert_applied(post(station->manager, "/v1/adjustments",
                        "{'subscriber_id':'%s','kind':'%s','amount':%d,'reason':'Agreed','occurred_"
                        "at':'2025-03-26'}",
                        subscriber, kind, amount));
}

static const char *a_sends_the_voucher_105_times(const struct station *station)
{
    const char *a = opened_in_march(station, 5000);
    assert_applied(read_meter(station, given_meter_at(station, a, 1200, NULL), 1250, READ));
    struct request voucher =
        prepare(station->collector, "/v1/payments",
                "{'subscriber_id':'%s','amount':10000,'method':'cash'," PAID "}", a);
    assert_int_equal(count_status(ask_all(copies_of(voucher, 105), 105, 8), 105, 201), 105);
    return a;
}

static const char *b_rolls_over_and_overpays(const struct station *station)
{
    const char *b = opened_in_march(station, -2000);
    assert_applied(read_meter(station, given_meter_at(station, b, 99980, "'digits':5"), 30,
                              READ ",'rollover':true"));
    assert_applied(take_cash(station, b, 15000, PAID ",'allow_credit':true"));
    return b;
}

static const char *c_gets_a_new_meter_and_a_discount(const struct station *station)
{
    const char *c = opened_in_march(station, 0);
    const char *fresh =
        id_made_by(swap_meter(station, given_meter_at(station, c, 4000, NULL), 4030, 5));
    assert_applied(read_meter(station, fresh, 25, READ));
    assert_applied(take_cash(station, c, 15000, PAID));
    relieve(station, c, "discount", 1000);
    return c;
}

static const char *d_pays_a_corrected_invoice(const struct station *station)
{
    const char *d = opened_in_march(station, 0);
    const char *typo =
        assert_shows(read_meter(station, given_meter_at(station, d, 2000, NULL), 2500, READ),
                     "amount=151000.00");
    assert_applied(correct_bill(station, typo, 2050));
    const struct answer *refusal =
        take_cash(station, d, 20000, text(PAID ",'invoice_id':'%s'", typo));
    assert_applied(
        resolve_item(station, assert_problem(refusal, 409, "INVOICE_VOID")->key, "post"));
    return d;
}

static const char *e_has_two_meters_and_transfers(const struct station *station)
{
    const char *e = opened_in_march(station, 3000);
    assert_applied(read_meter(station, given_meter(station, e), 30, READ));
    assert_applied(read_meter(station, given_meter(station, e), 20, READ));
    assert_applied(post(station->collector, "/v1/payments",
                        "{'subscriber_id':'%s','amount':8000,'method':'transfer','provider':'"
                        "Kuraimi','provider_reference':'771'," PAID "}",
                        e));
    return e;
}

static const char *f_has_moved_away(const struct station *station)
{
    const char *f = opened_in_march(station, 7000);
    relieve(station, f, "write_off", 7000);
    return f;
}

static void assert_march(const struct station *station)
{
    assert_shows(get(station->manager, "/v1/reports/summary?" MARCH),
                 "opening_balances=13000.00 billed=81000.00 collected=68000.00 discounts=1000.00 "
                 "write_offs=7000.00 outstanding=18000.00");
    assert_shows(get(station->manager, "/v1/reports/collections?" MARCH), "collected=68000.00");
    assert_shows(get(station->collector, "/v1/reports/cash?" MARCH),
                 "items.0.collected=60000.00 items.0.handed_over=58500.00 cash_held=1500.00 "
                 "refused_cash=0.00");
    assert_shows(get(station->manager, "/v1/reports/ageing?until=2025-04-01"),
                 "days_0_30=23000.00 credit=5000.00 outstanding=18000.00");
    assert_shows(get(station->manager, "/v1/reports/trial-balance?" MARCH),
                 "debit_balances=94000.00 credit_balances=94000.00 items.0.account=receivable "
                 "items.0.balance=18000.00");
    assert_books_sound(station);
}

static void a_month_adds_up_and_stays_so_after_its_close(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *(*happens)(const struct station *station);
        const char *closing;
    } accounts[] = {
        {a_sends_the_voucher_105_times, "11000.00"},  {b_rolls_over_and_overpays, "-1000.00"},
        {c_gets_a_new_meter_and_a_discount, "0.00"},  {d_pays_a_corrected_invoice, "-4000.00"},
        {e_has_two_meters_and_transfers, "12000.00"}, {f_has_moved_away, "0.00"},
    };
    const struct station *station = new_station();
    given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    const char *ids[G_N_ELEMENTS(accounts)];
    for (size_t i = 0; i < G_N_ELEMENTS(accounts); i++)
        ids[i] = accounts[i].happens(station);
    assert_shows(post(station->manager, "/v1/handovers",
                      "{'member_id':'%s','amount':58500,'occurred_at':'2025-03-31'}",
                      station->collector->id),
                 "cash_held=1500.00");
    assert_march(station);

    assert_applied(close_until(station, "2025-04-01"));
    const char *late = assert_shows(take_cash(station, ids[0], 4000, "'received_at':'2025-03-30'"),
                                    "balance=7000.00");

    assert_march(station);
    for (size_t i = 0; i < G_N_ELEMENTS(accounts); i++)
        assert_field(get(station->manager, "/v1/subscribers/%s/statement?" MARCH, ids[i]),
                     "closing", accounts[i].closing);
    assert_shows(get(station->manager, "/v1/payments/%s", late),
                 "occurred_at=2025-03-29T21:00:00Z effective_at=" END_OF_MARCH);
    assert_shows(get(station->collector, "/v1/reports/cash"), "cash_held=5500.00");
    assert_shows(get(station->manager, "/v1/reports/summary?from=2025-04-01"),
                 "opening=18000.00 billed=0.00 collected=4000.00 outstanding=14000.00");
}

STORIES(STORY(until_is_after_the_last_close_and_not_in_the_future),
        STORY(a_close_carries_the_balance_at_until_across_the_boundary),
        STORY(a_closing_pair_is_no_charge_on_an_invoice),
        STORY(a_wrong_or_absent_clock_gives_the_time_of_arrival),
        STORY(a_month_adds_up_and_stays_so_after_its_close))
