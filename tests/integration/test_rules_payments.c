/* Payments and their caps, references, reversals, review, and collectors' cash. */
#include "support/actions.h"
#include "support/harness.h"

static const struct answer *cash_report(const struct station *station)
{
    return get(station->collector, "/v1/reports/cash");
}

static void allow_credit_lifts_the_caps(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    const char *ali = given_subscriber(station, 0);
    const char *meter = given_meter(station, ali);
    const char *named = text("'invoice_id':'%s'", given_invoice(station, meter, 140));

    assert_problem(take_cash(station, ali, 14001, named), 409, "PAYMENT_EXCEEDS_REMAINING");
    assert_problem(take_cash(station, ali, 14001, NULL), 409, "PAYMENT_EXCEEDS_BALANCE");
    assert_shows(take_cash(station, ali, 15000, text("%s,'allow_credit':true", named)),
                 "balance=-1000.00");
    assert_shows(read_meter(station, meter, 300, NULL), "amount=16000.00 total=15000.00");
}

static void checks_run_in_their_order(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    const char *ali = given_subscriber(station, 0);
    const char *meter = given_meter(station, ali);
    const char *voided = given_invoice(station, meter, 1);
    assert_applied(void_bill(station, voided));
    const char *carried = given_invoice(station, meter, 1);
    const char *newest = given_invoice(station, meter, 2);
    const char *anothers =
        given_invoice(station, given_meter(station, given_subscriber(station, 0)), 1);
    assert_applied(take_transfer(station, ali, 1, "Kuraimi", "taken"));

    const struct {
        const char *invoice, *reference;
        bool allow_credit;
        int status;
        const char *code;
    } cases[] = {
        {new_key(), "taken", true, 404, "INVOICE_NOT_FOUND"},
        {anothers, "taken", true, 404, "INVOICE_NOT_FOUND"},
        {voided, "taken", true, 409, "PAYMENT_REFERENCE_DUPLICATE"},
        {voided, "free", true, 409, "INVOICE_VOID"},
        {carried, "free", true, 409, "INVOICE_CARRIED_FORWARD"},
        {carried, "free", false, 409, "INVOICE_CARRIED_FORWARD"},
        {newest, "free", false, 409, "PAYMENT_EXCEEDS_REMAINING"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(
            post(station->collector, "/v1/payments",
                 "{'subscriber_id':'%s','invoice_id':'%s','amount':9999,'method':'transfer','"
                 "provider':'Kuraimi','provider_reference':'%s','allow_credit':%s}",
                 ali, cases[i].invoice, cases[i].reference,
                 cases[i].allow_credit ? "true" : "false"),
            cases[i].status, cases[i].code);
    assert_problem(take_transfer(station, new_key(), 1, "Kuraimi", "taken"), 404,
                   "SUBSCRIBER_NOT_FOUND");
}

static void
a_reference_is_one_however_it_is_spelled_until_it_is_reversed(void **state G_GNUC_UNUSED)
{
    static const char *const spellings[] = {"ab12", " A B 1 2 ", "AB١٢", "ab۱۲"};
    const struct station *station = new_station();
    const struct station *other = new_station();
    const char *huda = given_subscriber(station, 100);
    const char *first =
        id_made_by(take_transfer(station, given_subscriber(station, 100), 1, "Kuraimi", "AB12"));

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_problem(take_transfer(station, huda, 1, "KURAIMI", spellings[i]), 409,
                       "PAYMENT_REFERENCE_DUPLICATE");
    assert_applied(take_transfer(station, huda, 1, "Jawali", "AB12"));
    assert_applied(take_transfer(other, given_subscriber(other, 100), 1, "Kuraimi", "AB12"));

    assert_applied(reverse_one_of(station, "payments", first));
    assert_applied(take_transfer(station, huda, 1, "Kuraimi", "AB12"));
}

static void a_reversal_happens_once_and_a_replay_does_not_undo_it(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request voucher = cash_from(station, ali, 400);
    const struct answer *paid = assert_applied(ask(voucher));

    const char *reversal =
        assert_shows(reverse_one_of(station, "payments", voucher.key), "balance=1000.00");

    assert_problem(reverse_one_of(station, "payments", voucher.key), 409,
                   "PAYMENT_ALREADY_REVERSED");
    assert_replay_of(ask(voucher), paid);
    assert_shows(get(station->manager, "/v1/payments/%s", voucher.key),
                 text("balance=1000.00 reversed=true reversal.id=%s reversal.member_id=%s",
                      reversal, station->manager->id));
}

static void
a_reversal_comes_out_of_the_account_that_the_payment_went_into(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *cash = id_made_by(take_cash(station, ali, 400, NULL));
    const char *transfer = id_made_by(take_transfer(station, ali, 50, "Kuraimi", "1"));
    assert_shows(cash_report(station), "cash_held=400.00");

    assert_applied(reverse_one_of(station, "payments", transfer));
    assert_shows(cash_report(station), "cash_held=400.00");
    assert_shows(get(station->manager, "/v1/reports/trial-balance"),
                 "items.2.provider=kuraimi items.2.credits=50.00 items.2.balance=0.00");
    assert_applied(reverse_one_of(station, "payments", cash));
    assert_shows(cash_report(station), "cash_held=0.00");
    assert_shows(get(station->manager, "/v1/reports/cash"), "cash_held=0.00");
}

static void refused_cash_is_posted_from_review_to_its_collector(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request voucher = cash_from(station, ali, 1200);
    const struct answer *refusal = assert_status(ask(voucher), 409);
    assert_shows(
        get(station->manager, "/v1/review"),
        text("items.0.key=%s items.0.code=PAYMENT_EXCEEDS_BALANCE items.0.request.amount=1200.00",
             voucher.key));
    assert_shows(cash_report(station), "cash_held=0.00 refused_cash=1200.00");

    assert_shows(resolve_item(station, voucher.key, "post"), "resolution=posted balance=-200.00");

    assert_shows(cash_report(station), "cash_held=1200.00 refused_cash=0.00");
    assert_shows(get(station->manager, "/v1/review"), "items=[]");
    assert_replay_of(ask(voucher), refusal);
    assert_problem(resolve_item(station, voucher.key, "dismiss"), 409, "REVIEW_ALREADY_RESOLVED");
    assert_problem(
        take_cash(station, ali, 1200, text("'allow_credit':true,'replaces':'%s'", voucher.key)),
        409, "REVIEW_ALREADY_RESOLVED");
    assert_balance(station, ali, "-200.00");
}

static void cash_for_an_unknown_subscriber_is_posted_to_the_right_one(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *key = assert_status(take_cash(station, new_key(), 300, NULL), 404)->key;

    assert_problem(resolve_item(station, key, "post"), 404, "SUBSCRIBER_NOT_FOUND");
    assert_shows(post(station->manager, text("/v1/review/%s/resolve", key),
                      "{'decision':'post','reason':'It was Ali','subscriber_id':'%s'}", ali),
                 "balance=700.00");
}

static void any_refusal_can_be_dismissed_with_a_reason(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *meter = given_meter(station, given_subscriber(station, 0));
    const char *key = assert_status(read_meter(station, meter, 1, NULL), 422)->key;

    assert_problem(resolve_item(station, key, "post"), 409, "REVIEW_NOT_A_PAYMENT");
    assert_problem(
        post(station->manager, text("/v1/review/%s/resolve", key), "{'decision':'dismiss'}"), 422,
        "FIELD_MISSING");
    assert_applied(resolve_item(station, key, "dismiss"));
    assert_shows(get(station->manager, "/v1/review/%s", key),
                 "resolution=dismissed reason=Checked");
}

static void a_voucher_entered_again_resolves_its_refusal(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *key = assert_status(take_cash(station, ali, 9000, NULL), 409)->key;
    const char *again = text("'replaces':'%s'", key);

    assert_shows(take_cash(station, ali, 900, again), "balance=100.00");

    assert_shows(get(station->manager, "/v1/review/%s", key), "resolution=replaced");
    assert_problem(resolve_item(station, key, "post"), 409, "REVIEW_ALREADY_RESOLVED");
    assert_problem(take_cash(station, ali, 1, again), 409, "REVIEW_ALREADY_RESOLVED");
    assert_shows(cash_report(station), "cash_held=900.00 refused_cash=0.00");
}

static void
a_voucher_refused_thrice_is_booked_once_for_its_first_collector(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *first = assert_status(take_cash(station, ali, 15000, NULL), 409)->key;
    const char *second =
        assert_status(take_cash(station, ali, 1600, text("'replaces':'%s'", first)), 409)->key;
    const char *third =
        assert_problem(post(station->manager, "/v1/payments",
                            "{'subscriber_id':'%s','amount':1500,'method':'cash','replaces':'%s'}",
                            ali, second),
                       404, "REVIEW_ITEM_NOT_FOUND")
            ->key;
    assert_shows(get(station->manager, "/v1/review/%s", first), text("entered_again_as=%s", third));
    assert_shows(cash_report(station), "refused_cash=1500.00");
    assert_applied(resolve_item(station, first, "dismiss"));

    assert_shows(resolve_item(station, third, "post"), "balance=-500.00");

    assert_problem(resolve_item(station, second, "post"), 409, "REVIEW_ALREADY_RESOLVED");
    assert_shows(get(station->manager, "/v1/review/%s", first),
                 "resolution=dismissed reason=Checked");
    assert_shows(get(station->manager, "/v1/review/%s", second), "resolution=replaced");
    assert_shows(get(station->collector, "/v1/reports/cash"),
                 "cash_held=1500.00 refused_cash=0.00");
    assert_books_sound(station);
}

static void an_entry_cannot_be_posted_while_a_later_one_is_open(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *first = assert_status(take_cash(station, ali, 15000, NULL), 409)->key;
    const char *again = text("'replaces':'%s'", first);
    const char *second = assert_status(take_cash(station, ali, 1500, again), 409)->key;
    const char *third = assert_status(take_cash(station, ali, 1501, again), 409)->key;

    assert_problem(resolve_item(station, first, "post"), 409, "REVIEW_ENTERED_AGAIN");
    assert_problem(resolve_item(station, second, "post"), 409, "REVIEW_ENTERED_AGAIN");
    assert_applied(resolve_item(station, third, "dismiss"));
    assert_problem(resolve_item(station, first, "post"), 409, "REVIEW_ENTERED_AGAIN");
    assert_shows(resolve_item(station, second, "post"), "balance=-500.00");
    assert_books_sound(station);
}

static const struct answer *hand_over(const struct member *recorder, const struct member *giver,
                                      int amount)
{
    return post(recorder, "/v1/handovers", "{'member_id':'%s','amount':%d}", giver->id, amount);
}

static void a_handover_moves_the_counted_amount_even_before_its_vouchers(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 70000);
    assert_applied(take_cash(station, ali, 60000, NULL));

    assert_shows(hand_over(station->manager, station->collector, 58500), "cash_held=1500.00");
    assert_shows(hand_over(station->manager, station->collector, 4000), "cash_held=-2500.00");

    assert_applied(take_cash(station, ali, 2500, NULL));
    assert_shows(cash_report(station), "cash_held=0.00 items.0.handed_over=62500.00");
}

static void one_collectors_surplus_hides_no_debt_of_another(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_applied(take_cash(station, given_subscriber(station, 70000), 60000, NULL));
    assert_applied(hand_over(station->manager, new_member(station, "collector"), 72000));

    assert_shows(get(station->manager, "/v1/reports/cash"),
                 "cash_due=60000.00 surplus=72000.00 cash_held=-12000.00");
}

static void a_handover_is_recorded_by_another_manager(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_problem(hand_over(station->manager, station->manager, 1), 403, "HANDOVER_TO_SELF");
    assert_applied(hand_over(new_member(station, "manager"), station->manager, 1));
}

static void a_mistyped_handover_is_reversed_once(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_applied(take_cash(station, given_subscriber(station, 9000), 8000, NULL));
    const char *mistyped = id_made_by(hand_over(station->manager, station->collector, 80000));

    const char *reversal = assert_shows(reverse_one_of(station, "handovers", mistyped),
                                        "amount=80000.00 cash_held=8000.00");

    assert_problem(reverse_one_of(station, "handovers", mistyped), 409,
                   "HANDOVER_ALREADY_REVERSED");
    assert_problem(reverse_one_of(station, "handovers", new_key()), 404, "HANDOVER_NOT_FOUND");
    assert_shows(hand_over(station->manager, station->collector, 8000), "cash_held=0.00");
    assert_shows(cash_report(station), "items.0.collected=8000.00 items.0.handed_over=8000.00");
    assert_shows(get(station->manager, "/v1/handovers/%s", mistyped),
                 text("reversed=true reversal.id=%s", reversal));
    assert_contains(get(station->manager, "/v1/reports/journal")->body,
                    ",handover_reversal,assets:till,,80000.00,");
    assert_contains(get(station->manager, "/v1/trace/%s", mistyped)->body, "handover_reversal");
    assert_books_sound(station);
}

static void a_handovers_reversal_is_never_dated_before_it(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *handover =
        id_made_by(post(station->manager, "/v1/handovers",
                        "{'member_id':'%s','amount':5,'occurred_at':'2026-03-01T00:00:00Z'}",
                        station->collector->id));

    assert_applied(post(station->manager, text("/v1/handovers/%s/reverse", handover),
                        "{'reason':'Mistyped','occurred_at':'2026-02-01'}"));

    assert_field(get(station->manager, "/v1/handovers/%s", handover), "reversal.occurred_at",
                 "2026-03-01T00:00:00Z");
    assert_books_sound(station);
}

STORIES(STORY(a_mistyped_handover_is_reversed_once),
        STORY(a_handovers_reversal_is_never_dated_before_it),
        STORY(an_entry_cannot_be_posted_while_a_later_one_is_open),
        STORY(a_voucher_refused_thrice_is_booked_once_for_its_first_collector),
        STORY(allow_credit_lifts_the_caps), STORY(checks_run_in_their_order),
        STORY(a_reference_is_one_however_it_is_spelled_until_it_is_reversed),
        STORY(a_reversal_happens_once_and_a_replay_does_not_undo_it),
        STORY(a_reversal_comes_out_of_the_account_that_the_payment_went_into),
        STORY(refused_cash_is_posted_from_review_to_its_collector),
        STORY(cash_for_an_unknown_subscriber_is_posted_to_the_right_one),
        STORY(any_refusal_can_be_dismissed_with_a_reason),
        STORY(a_voucher_entered_again_resolves_its_refusal),
        STORY(a_handover_moves_the_counted_amount_even_before_its_vouchers),
        STORY(one_collectors_surplus_hides_no_debt_of_another),
        STORY(a_handover_is_recorded_by_another_manager))
