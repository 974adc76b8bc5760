/* Carrying forward, what remains on an invoice, voids and corrections. */
#include "support/actions.h"
#include "support/harness.h"

/* A is 1,000, and B is 500 with 1,000 of arrears. */
struct account {
    const struct station *station;
    const char *ali, *meter, *a, *b;
};

static struct account given_two_invoices(void)
{
    struct account account = {.station = new_station()};
    given_tariff(account.station, 10);
    account.ali = given_subscriber(account.station, 0);
    account.meter = given_meter(account.station, account.ali);
    account.a = assert_shows(read_meter(account.station, account.meter, 100, NULL),
                             "number=1 total=1000.00");
    account.b = assert_shows(read_meter(account.station, account.meter, 150, NULL),
                             "number=2 amount=500.00 arrears=1000.00 total=1500.00");
    return account;
}

static const struct answer *pay_on(struct account account, const char *invoice, int amount)
{
    return ask(cash_on_invoice(account.station, account.ali, invoice, amount));
}

static const struct answer *now(struct account account, const char *invoice)
{
    return get(account.station->manager, "/v1/invoices/%s", invoice);
}

static void the_oldest_debt_is_paid_first(void **state G_GNUC_UNUSED)
{
    struct account account = given_two_invoices();
    assert_shows(now(account, account.a), "status=unpaid remaining=1000.00");

    assert_applied(pay_on(account, account.b, 1000));

    assert_shows(now(account, account.a), "status=paid remaining=0.00");
    assert_shows(now(account, account.b), "status=partly_paid remaining=500.00");
}

static void only_the_newest_live_invoice_on_any_meter_takes_payment(void **state G_GNUC_UNUSED)
{
    struct account account = given_two_invoices();
    const char *c = given_invoice(account.station, given_meter(account.station, account.ali), 1);

    assert_shows(now(account, account.a), text("carried_into=%s", c));
    assert_shows(now(account, account.b), text("carried_into=%s", c));
    assert_shows(now(account, c), "carried_into=null");
    assert_field(assert_problem(pay_on(account, account.b, 1), 409, "INVOICE_CARRIED_FORWARD"),
                 "carried_into", c);
    assert_applied(pay_on(account, c, 1510));
}

static void a_later_fee_is_no_part_of_an_invoice(void **state G_GNUC_UNUSED)
{
    struct account account = given_two_invoices();
    assert_shows(adjust_account(account.station, account.ali, "fee", 70), "balance=1570.00");

    assert_shows(now(account, account.b), "status=unpaid remaining=1500.00");
    assert_problem(pay_on(account, account.b, 1501), 409, "PAYMENT_EXCEEDS_REMAINING");
    assert_applied(adjust_account(account.station, account.ali, "discount", 100));
    assert_shows(now(account, account.b), "status=partly_paid remaining=1400.00");
}

static void a_reversal_can_lift_what_remains_above_the_total(void **state G_GNUC_UNUSED)
{
    struct account account = given_two_invoices();
    const char *payment = id_made_by(pay_on(account, account.b, 1500));
    const char *c = given_invoice(account.station, account.meter, 160);

    assert_applied(reverse_one_of(account.station, "payments", payment));

    assert_shows(now(account, c), "total=100.00 remaining=1600.00 status=unpaid");
    assert_shows(now(account, account.b), "remaining=1500.00 status=unpaid");
    assert_shows(pay_on(account, c, 1600), "balance=0.00");
}

static void credit_never_makes_a_total_negative(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    const char *meter = given_meter(station, given_subscriber(station, -2000));

    assert_shows(read_meter(station, meter, 50, NULL),
                 "amount=500.00 arrears=-2000.00 total=0.00 status=paid balance=-1500.00");
}

static void a_void_credits_its_own_amount_once_and_keeps_the_payments(void **state G_GNUC_UNUSED)
{
    struct account account = given_two_invoices();
    const struct station *station = account.station;
    const char *payment = id_made_by(pay_on(account, account.b, 300));
    assert_problem(void_bill(station, account.a), 409, "INVOICE_NOT_LATEST");

    assert_shows(void_bill(station, account.b), "amount=500.00 balance=700.00");

    assert_problem(void_bill(station, account.b), 409, "INVOICE_ALREADY_VOID");
    assert_problem(correct_bill(station, account.b, 140), 409, "INVOICE_ALREADY_VOID");
    assert_problem(pay_on(account, account.b, 1), 409, "INVOICE_VOID");
    assert_shows(now(account, account.b), "status=void");
    assert_shows(get(station->manager, "/v1/payments/%s", payment), "reversed=false");
    assert_shows(now(account, account.a), "carried_into=null remaining=700.00");
    assert_shows(pay_on(account, account.a, 700), "balance=0.00");
    assert_shows(read_meter(station, account.meter, 120, NULL),
                 "number=3 previous_reading=100 amount=200.00");
}

static void a_correction_voids_and_reissues_in_one_command(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    const char *meter = given_meter_at(station, given_subscriber(station, 0), 2000, NULL);
    const char *typo = assert_shows(read_meter(station, meter, 2500, NULL), "amount=151000.00");

    assert_problem(correct_bill(station, typo, 1999), 422, "READING_BELOW_PREVIOUS");
    assert_shows(get(station->manager, "/v1/invoices/%s", typo),
                 "status=unpaid remaining=151000.00");
    assert_shows(correct_bill(station, typo, 2050),
                 text("amount=16000.00 arrears=0.00 balance=16000.00 corrects=%s", typo));
    assert_shows(get(station->manager, "/v1/invoices/%s", typo), "status=void");
}

static void a_void_never_turns_relief_into_credit(void **state G_GNUC_UNUSED)
{
    static const char *const kinds[] = {"discount", "write_off"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        struct account account = given_two_invoices();
        const struct station *station = account.station;
        assert_problem(adjust_account(station, account.ali, kinds[i], 1501), 409,
                       "ADJUSTMENT_EXCEEDS_BALANCE");
        const char *relief =
            assert_shows(adjust_account(station, account.ali, kinds[i], 1500), "balance=0.00");

        assert_problem(void_bill(station, account.b), 409, "ADJUSTMENT_WOULD_BECOME_CREDIT");
        assert_problem(correct_bill(station, account.b, 149), 409,
                       "ADJUSTMENT_WOULD_BECOME_CREDIT");

        assert_shows(reverse_one_of(station, "adjustments", relief), "balance=1500.00");
        assert_problem(reverse_one_of(station, "adjustments", relief), 409,
                       "ADJUSTMENT_ALREADY_REVERSED");
        assert_shows(void_bill(station, account.b), "balance=1000.00");
    }
}

static void a_later_charge_does_not_hide_relief_becoming_credit(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    const char *ali = given_subscriber(station, 0);
    const char *invoice = given_invoice(station, given_meter(station, ali), 10);
    assert_applied(adjust_account(station, ali, "write_off", 1000));
    assert_applied(adjust_account(station, ali, "fee", 1000));

    assert_problem(void_bill(station, invoice), 409, "ADJUSTMENT_WOULD_BECOME_CREDIT");
}

static void relief_on_an_older_debt_does_not_stop_a_void(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    const char *ali = given_subscriber(station, 5000);
    const char *meter = given_meter(station, ali);
    assert_applied(void_bill(station, given_invoice(station, meter, 3)));
    assert_applied(adjust_account(station, ali, "discount", 100));
    const char *invoice = given_invoice(station, meter, 10);
    assert_shows(take_cash(station, ali, 5900, NULL), "balance=0.00");

    assert_shows(void_bill(station, invoice), "balance=-1000.00");
}

static void voids_and_reversals_write_their_sms_rows(void **state G_GNUC_UNUSED)
{
    struct account account = given_two_invoices();
    const char *payment = id_made_by(pay_on(account, account.b, 300));

    assert_applied(reverse_one_of(account.station, "payments", payment));
    const char *reissued = id_made_by(correct_bill(account.station, account.b, 140));

    assert_sql(text("payment.reversed|%s\ninvoice.voided|%s\ninvoice.issued|%s", payment, account.b,
                    reissued),
               "SELECT template, source_id FROM sms WHERE station = %d ORDER BY event OFFSET 3",
               account.station->number);
}

STORIES(STORY(the_oldest_debt_is_paid_first),
        STORY(only_the_newest_live_invoice_on_any_meter_takes_payment),
        STORY(a_later_fee_is_no_part_of_an_invoice),
        STORY(a_reversal_can_lift_what_remains_above_the_total),
        STORY(credit_never_makes_a_total_negative),
        STORY(a_void_credits_its_own_amount_once_and_keeps_the_payments),
        STORY(a_correction_voids_and_reissues_in_one_command),
        STORY(a_void_never_turns_relief_into_credit),
        STORY(a_later_charge_does_not_hide_relief_becoming_credit),
        STORY(relief_on_an_older_debt_does_not_stop_a_void),
        STORY(voids_and_reversals_write_their_sms_rows))
