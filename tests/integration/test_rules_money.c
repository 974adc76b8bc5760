/* Money, digits and the ledger. */
#include "support/actions.h"
#include "support/harness.h"

static const struct station *station_in(const char *currency)
{
    return new_station_with(text("--currency %s --timezone Asia/Aden --country YE", currency));
}

static const struct answer *cash_written_as(const struct station *station, const char *subscriber,
                                            const char *amount)
{
    return post(station->collector, "/v1/payments",
                "{'subscriber_id':'%s','amount':'%s','method':'cash'}", subscriber, amount);
}

static void a_line_is_rounded_half_away_from_zero_in_any_currency(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *currency, *price, *amount;
    } cases[] = {
        {"YER", "1.005", "1.01"}, {"YER", "1.004999", "1.00"}, {"JPY", "2.5", "3"},
        {"JPY", "2.499999", "2"}, {"KWD", "0.0025", "0.003"},  {"KWD", "0.002499", "0.002"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct station *station = station_in(cases[i].currency);
        given_tariff_of(station, text("'price_per_kwh':'%s'", cases[i].price));
        const char *meter = given_meter(station, given_subscriber(station, 0));
        assert_shows(read_meter(station, meter, 1, NULL), text("amount=%s", cases[i].amount));
    }
}

static void each_line_is_rounded_once_and_on_its_own(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(station,
                    "'blocks':[{'up_to':3,'price_per_kwh':'0.335'},{'price_per_kwh':'1.005'}]");
    const char *meter = given_meter(station, given_subscriber(station, 0));

    assert_shows(read_meter(station, meter, 4, NULL),
                 "lines.0.amount=1.01 lines.1.amount=1.01 amount=2.02");
}

static void an_amount_has_at_most_its_currencys_decimals(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *currency, *finest, *too_fine, *balance;
    } cases[] = {{"JPY", "1", "1.5", "99"},
                 {"YER", "0.01", "0.001", "99.99"},
                 {"KWD", "0.001", "0.0001", "99.999"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct station *station = station_in(cases[i].currency);
        const char *ali = given_subscriber(station, 100);
        assert_problem(cash_written_as(station, ali, cases[i].too_fine), 422, "FIELD_TOO_PRECISE");
        assert_applied(cash_written_as(station, ali, cases[i].finest));
        assert_balance(station, ali, cases[i].balance);
        assert_shows(get(station->manager, "/v1/reports/summary"),
                     text("collected=%s outstanding=%s", cases[i].finest, cases[i].balance));
    }
}

static void prices_have_six_decimals_and_readings_three(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *meter = given_meter(station, given_subscriber(station, 0));

    assert_problem(post(station->manager, "/v1/tariffs", "{'price_per_kwh':'100.0000001'}"), 422,
                   "FIELD_TOO_PRECISE");
    given_tariff_of(station, "'price_per_kwh':'100.000001'");
    assert_problem(
        post(station->collector, "/v1/invoices", "{'meter_id':'%s','reading':'10000.0001'}", meter),
        422, "FIELD_TOO_PRECISE");
    assert_shows(
        post(station->collector, "/v1/invoices", "{'meter_id':'%s','reading':'10000.001'}", meter),
        "consumption=10000.001 amount=1000000.11");
}

static void overflow_is_a_refusal(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 999999999);
    const char *ali = given_subscriber(station, 0);
    const char *meter = given_meter_at(station, ali, 0, "'multiplier':999999");

    assert_problem(read_meter(station, meter, 1000, NULL), 422, "AMOUNT_OVERFLOW");
    assert_problem(read_meter(station, meter, 2000000000, NULL), 422, "AMOUNT_OVERFLOW");
    assert_balance(station, ali, "0.00");
}

static void arabic_and_persian_digits_are_read_everywhere(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 1);
    const char *ali = assert_shows(
        post(station->manager, "/v1/subscribers", "{'name':'Ali','phone':'٧٧١۲۳۴٥٦٧'}"),
        "phone=771234567");

    assert_shows(post(station->collector, "/v1/invoices",
                      "{'meter_id':'%s','reading':'۲۰۰۰٫۲۵','read_at':'٢٠٢٥-٠٣-٠٥T١٠:٠٠:٠٠+٠٣:٠٠'}",
                      given_meter(station, ali)),
                 "reading=2000.25 read_at=2025-03-05T07:00:00Z");
    assert_shows(cash_written_as(station, ali, "١٬٥٠٠٫٥"), "amount=1500.50");
    const char *transfer = id_made_by(take_transfer(station, ali, 1, "Kuraimi", "٤٢۷"));
    assert_shows(get(station->manager, "/v1/payments/%s", transfer), "provider_reference=427");
}

static void an_ambiguous_comma_is_refused_by_name(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct answer *refusal =
        cash_written_as(station, given_subscriber(station, 2000), "1,500");

    assert_problem(refusal, 422, "FIELD_AMBIGUOUS_NUMBER");
    assert_contains(field(refusal, "detail"), "amount");
}

static void the_ledger_runs_in_posting_order_and_reports_by_date(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    const char *ali = given_subscriber(station, 0);
    const char *typo = id_made_by(
        read_meter(station, given_meter(station, ali), 90, "'read_at':'2025-03-20T00:00:00Z'"));
    const char *paid =
        id_made_by(take_cash(station, ali, 400, "'received_at':'2025-03-10T00:00:00Z'"));
    assert_applied(correct_bill(station, typo, 50));
    assert_applied(post(station->manager, text("/v1/payments/%s/reverse", paid),
                        "{'reason':'Forged','occurred_at':'2025-04-02T00:00:00Z'}"));

    assert_shows(
        get(station->manager, "/v1/subscribers/%s/ledger", ali),
        "items.0.amount=900.00 items.0.balance=900.00 items.0.effective_at=2025-03-20T00:00:00Z "
        "items.1.amount=-400.00 items.1.balance=500.00 items.1.effective_at=2025-03-10T00:00:00Z "
        "items.2.amount=-900.00 items.2.balance=-400.00 items.2.effective_at=2025-03-20T00:00:00Z "
        "items.3.amount=500.00 items.3.balance=100.00 items.3.effective_at=2025-03-20T00:00:00Z "
        "items.4.amount=400.00 items.4.balance=500.00 items.4.effective_at=2025-04-02T00:00:00Z");
    assert_shows(get(station->manager, "/v1/reports/summary?until=2025-03-15"),
                 "billed=0.00 collected=400.00 outstanding=-400.00");
    assert_shows(get(station->manager, "/v1/reports/summary?until=2025-04-01"),
                 "billed=500.00 collected=400.00 outstanding=100.00");
}

STORIES(STORY(a_line_is_rounded_half_away_from_zero_in_any_currency),
        STORY(each_line_is_rounded_once_and_on_its_own),
        STORY(an_amount_has_at_most_its_currencys_decimals),
        STORY(prices_have_six_decimals_and_readings_three), STORY(overflow_is_a_refusal),
        STORY(arabic_and_persian_digits_are_read_everywhere),
        STORY(an_ambiguous_comma_is_refused_by_name),
        STORY(the_ledger_runs_in_posting_order_and_reports_by_date))
