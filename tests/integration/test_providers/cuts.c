/* The connection is cut, or the worker killed, at each point of a charge and of a refund. */
#include "sale.h"

static void a_payment_and_its_refund_each_move_the_money_once(void **state G_GNUC_UNUSED)
{
    for (enum fake fake = 0; fake < FAKES; fake++) {
        struct sale *sale = new_sale(fake, "");
        const struct answer *first = assert_applied(ask(sale->request));
        sale->id = first->key;
        assert_field(first, "state", "received");
        assert_field(first, "action", "query");
        assert_field(first, "status_path", text("/v1/provider-payments/%s", sale->id));

        assert_ends(sale, "succeeded", 1, 0);
        assert_field(status_of(sale), "provider_reference", reference_of(sale->payer));
        assert_replay_of(ask(sale->request), first);
        assert_calls(sale, fake == STRIPE ? "prepare submit" : "submit query");
        assert_problem(post(sale->station->manager, text("/v1/payments/%s/reverse", sale->id),
                            "{'reason':'Wrong'}"),
                       409, "PAYMENT_NEEDS_REFUND");

        assert_applied(refund(sale));
        assert_ends(sale, "refunded", 1, 1);
        assert_problem(refund(sale), 409, "PAYMENT_ALREADY_REVERSED");
        assert_false(has_calls_to_come(sale->station));
    }
}

static void a_refused_connection_is_tried_again_and_is_never_unknown(void **state G_GNUC_UNUSED)
{
    for (enum fake fake = 0; fake < FAKES; fake++) {
        struct sale *sale = new_sale(fake, "");
        for (int refunds = 0; refunds <= 1; refunds++) {
            int64_t before = refunds ? findings_of(sale, "not_sent") : 0;
            fake_listen(fake, false);
            if (refunds)
                assert_applied(refund(sale));
            else
                begin(sale);
            eventually(findings_of(sale, "not_sent") > before);
            fake_listen(fake, true);
            assert_ends(sale, refunds ? "refunded" : "succeeded", 1, refunds);
        }
        assert_int_equal(findings_of(sale, "no_answer"), 0);
    }
}

static const struct cut_case {
    enum fake fake;
    bool refund;
    const char *step;
    enum cut cut;
    const char *calls;
} cases[] = {
    {STRIPE, false, "prepare", AFTER_CONNECTING, "prepare prepare submit"},
    {STRIPE, false, "prepare", AFTER_COMMITTING, "prepare prepare submit"},
    {STRIPE, false, "submit", AFTER_CONNECTING, "prepare submit query submit"},
    {STRIPE, false, "submit", AFTER_SENDING, "prepare submit query submit"},
    {STRIPE, false, "submit", AFTER_COMMITTING, "prepare submit query"},
    {STRIPE, true, "submit", AFTER_CONNECTING, "submit query submit"},
    {STRIPE, true, "submit", AFTER_SENDING, "submit query submit"},
    {STRIPE, true, "submit", AFTER_COMMITTING, "submit query"},
    {MOMO, false, "submit", AFTER_CONNECTING, "submit query submit query"},
    {MOMO, false, "submit", AFTER_SENDING, "submit query submit query"},
    {MOMO, false, "submit", AFTER_COMMITTING, "submit query"},
    {MOMO, false, "query", AFTER_COMMITTING, "submit query query"},
    {MOMO, true, "submit", AFTER_CONNECTING, "submit query submit query"},
    {MOMO, true, "submit", AFTER_SENDING, "submit query submit query"},
    {MOMO, true, "submit", AFTER_COMMITTING, "submit query"},
};

#define CASES G_N_ELEMENTS(cases)

/* Side by side, in shops of four, which is too few failures to open a breaker. */
static struct sale **prepare_cases(const char *policy)
{
    struct sale **sales = keep_new(struct sale *, CASES);
    const struct shop *shop = NULL;
    for (size_t i = 0; i < CASES; i++) {
        shop = i % 4 == 0 ? new_shop(policy) : shop;
        sales[i] = sale_at(shop, cases[i].fake);
        if (cases[i].refund)
            await_state(begin(sales[i]), "succeeded");
        forget_calls(sales[i]->payer);
    }
    return sales;
}

static void begin_cases(struct sale **sales, bool waits)
{
    for (size_t i = 0; i < CASES; i++) {
        BEFALL(sales[i]->payer, cases[i].step, .cut = cases[i].cut, .waits = waits);
        if (cases[i].refund)
            assert_applied(refund(sales[i]));
        else
            begin(sales[i]);
    }
}

static void assert_cases_recover(struct sale **sales)
{
    for (size_t i = 0; i < CASES; i++) {
        assert_ends(sales[i], cases[i].refund ? "refunded" : "succeeded", 1, cases[i].refund);
        assert_calls(sales[i], cases[i].calls);
    }
}

static void after_any_cut_it_queries_first_and_charges_once(void **state G_GNUC_UNUSED)
{
    struct sale **sales = prepare_cases("");
    begin_cases(sales, false);
    assert_cases_recover(sales);
}

static void a_worker_killed_at_any_point_charges_once(void **state G_GNUC_UNUSED)
{
    const char *policy = ",'timeout_seconds':90";
    struct sale **sales = prepare_cases(policy);
    const struct shop *one_at_a_time = new_shop(text("%s,'concurrency':1", policy));
    struct sale *in_the_way = sale_at(one_at_a_time, STRIPE);
    struct sale *not_yet_called = sale_at(one_at_a_time, STRIPE);
    struct sale *committed = new_sale(STRIPE, policy);
    struct sale *committing = new_sale(STRIPE, policy);
    PGconn *writes = hold_payment_writes(committing->station);

    BEFALL(in_the_way->payer, "prepare", .waits = true);
    begin(in_the_way);
    eventually(in_the_way->payer->waiting == 1);
    begin(not_yet_called);
    begin_cases(sales, true);
    for (size_t i = 0; i < CASES; i++)
        eventually(sales[i]->payer->waiting == 1);
    await_state(begin(committed), "succeeded");
    begin(committing);
    await_blocked("sanad-payment", writes);

    crash("payment");
    let_go(writes);
    sql("UPDATE provider_leases SET expires_at = now()"); /* rather than wait for them */
    start("payment");

    assert_cases_recover(sales);
    for (size_t i = 0; i < CASES; i++)
        assert_int_equal(findings_of(sales[i], "no_answer"), 1);
    assert_ends(in_the_way, "succeeded", 1, 0);
    assert_ends(not_yet_called, "succeeded", 1, 0);
    assert_ends(committing, "succeeded", 1, 0);
    assert_true(is_replay(ask(committed->request)));
    assert_ends(committed, "succeeded", 1, 0);
    assert_calls(committed, "prepare submit");
}

static void what_was_committed_can_all_be_delivered_again(void **state G_GNUC_UNUSED)
{
    const struct bookmark *mark = bookmark(commands_topic("payment"));
    struct sale *sale = paid_sale(STRIPE, "");
    assert_applied(refund(sale));
    await_state(sale, "refunded");

    struct records records = records_since(mark, sale->station->id);
    assert_true(records.count >= 7);
    for (size_t i = 0; i < records.count; i++)
        produce(commands_topic("payment"), records.at[i]);
    change_account(sale->shop, STRIPE, ""); /* it is applied after them */

    assert_ends(sale, "refunded", 1, 1);
    assert_calls(sale, "submit");
    assert_int_equal(rows_in(sale->station, "provider_evidence"), 3);
}

/* The provider says that it has no order, and the first one arrives after the second. */
static void an_order_that_timed_out_and_arrives_late_charges_once(void **state G_GNUC_UNUSED)
{
    double timeouts = metric("payment", "sanad_provider_timeouts_total");
    const struct shop *shop = new_shop(",'timeout_seconds':1");
    struct sale *sales[] = {sale_at(shop, STRIPE), sale_at(shop, MOMO)};
    for (enum fake fake = 0; fake < FAKES; fake++) {
        BEFALL(sales[fake]->payer, "submit", .waits = true);
        begin(sales[fake]);
    }
    for (enum fake fake = 0; fake < FAKES; fake++) {
        await_state(sales[fake], "succeeded");
        assert_contains(calls_of(sales[fake]->payer), "submit query submit");
        payer_heal(sales[fake]->payer);
        eventually(sales[fake]->payer->waiting == 0);
        calls_of(sales[fake]->payer); /* waits for the fake's lock */
        assert_ends(sales[fake], "succeeded", 1, 0);
    }
    assert_true(metric("payment", "sanad_provider_timeouts_total") >= timeouts + 2);
}

int run_cuts(void)
{
    const struct CMUnitTest cuts[] = {
        STORY(a_payment_and_its_refund_each_move_the_money_once),
        STORY(a_refused_connection_is_tried_again_and_is_never_unknown),
        STORY(after_any_cut_it_queries_first_and_charges_once),
        STORY(a_worker_killed_at_any_point_charges_once),
        STORY(what_was_committed_can_all_be_delivered_again),
        STORY(an_order_that_timed_out_and_arrives_late_charges_once),
    };
    return cmocka_run_group_tests(cuts, NULL, NULL);
}
