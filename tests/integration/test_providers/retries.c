/* What is sent again and what never is; budgets, breakers, concurrency and the fallback. */
#include "sale.h"

#define API_ERROR "{\"error\":{\"type\":\"api_error\"}}"

static double payment_metric(const char *name)
{
    return metric("payment", text("sanad_provider_%s", name));
}

static void assert_fails(const struct sale *sale, const char *failure, const char *calls)
{
    assert_ends(sale, "failed", 0, 0);
    assert_field(status_of(sale), "failure", failure);
    assert_calls(sale, calls);
}

static void a_decline_is_final_and_frees_the_subscriber(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop("");
    for (enum fake fake = 0; fake < FAKES; fake++) {
        struct sale *sale = sale_at(shop, fake);
        payer_decides(sale->payer, DECLINES);
        assert_fails(begin(sale), fake == STRIPE ? "insufficient_funds" : "APPROVAL_REJECTED",
                     fake == STRIPE ? "prepare submit cancel" : "submit query");
        assert_problem(refund(sale), 409, "PROVIDER_PAYMENT_NOT_TAKEN");
        assert_false(has_calls_to_come(shop->station));

        payer_decides(sale->payer, PAYS);
        sale->request = request_for(sale, "");
        assert_ends(begin(sale), "succeeded", 1, 0);
    }
}

static void a_declined_refund_leaves_the_payment_and_may_be_asked_again(void **state G_GNUC_UNUSED)
{
    for (enum fake fake = 0; fake < FAKES; fake++) {
        struct sale *sale = paid_sale(fake, "");
        payer_decides(sale->payer, HESITATES);
        assert_applied(refund(sale));
        await_field(sale, "refund.state", "processing");
        assert_problem(refund(sale), 409, "PROVIDER_REFUND_UNRESOLVED");
        payer_decides(sale->payer, DECLINES);
        await_field(sale, "refund.state", "failed");
        assert_ends(sale, "succeeded", 1, 0);

        payer_decides(sale->payer, PAYS);
        assert_applied(refund(sale));
        assert_ends(sale, "refunded", 1, 1);
    }
}

static void validation_and_authentication_errors_are_never_retried(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop("");
    struct sale *sale = sale_at(shop, STRIPE);
    BEFALL(sale->payer, "submit", .status = 400,
           .body = "{\"error\":{\"code\":\"amount_too_small\"}}");
    assert_fails(begin(sale), "amount_too_small", "prepare submit");

    sale = sale_at(shop, MOMO);
    BEFALL(sale->payer, "submit", .status = 500, .body = "{\"code\":\"INVALID_CURRENCY\"}");
    assert_fails(begin(sale), "INVALID_CURRENCY", "submit");

    change_account(shop, STRIPE, ",'secret_key':'sk_test_wrong'");
    assert_fails(begin(sale_at(shop, STRIPE)), "invalid_request_error", "prepare");

    shop = new_shop("");
    change_account(shop, MOMO, ",'api_key':'wrong'");
    sale = begin(sale_at(shop, MOMO));
    assert_fails(sale, "sign-in: HTTP 401", "");
    assert_int_equal(rows_in(shop->station, "provider_evidence"), 1);
}

static void an_expired_token_is_renewed(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = paid_sale(MOMO, "")->shop;
    momo_expire_tokens();
    struct sale *sale = begin(sale_at(shop, MOMO));
    assert_ends(sale, "succeeded", 1, 0);
    assert_calls(sale, "submit submit query");

    change_account(shop, MOMO, ",'api_user':'another'");
    assert_fails(begin(sale_at(shop, MOMO)), "sign-in: HTTP 401", "");
}

static void retry_after_is_honoured(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop("");
    struct sale *limited = sale_at(shop, MOMO);
    struct sale *unavailable = sale_at(shop, MOMO);
    struct sale *for_too_long = sale_at(shop, MOMO);
    BEFALL(limited->payer, "submit", .status = 429, .header = "Retry-After: 2");
    BEFALL(unavailable->payer, "submit", .status = 503, .header = "Retry-After: 2");
    BEFALL(for_too_long->payer, "submit", .status = 429, .header = "Retry-After: 600");
    begin(limited);
    begin(unavailable);

    assert_fails(begin(for_too_long), "provider_unavailable", "submit");
    assert_ends(limited, "succeeded", 1, 0);
    assert_ends(unavailable, "succeeded", 1, 0);
    assert_calls(limited, "submit submit query");
    assert_calls(unavailable, "submit query submit query");
    assert_true(time_of_call(limited->payer, 1) - time_of_call(limited->payer, 0) >= 2000000);
    assert_true(time_of_call(unavailable->payer, 1) - time_of_call(unavailable->payer, 0) >=
                2000000);
}

static void a_500_is_unknown_until_stripe_says_more(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop("");
    struct sale *taken = sale_at(shop, STRIPE);
    struct sale *not_taken = sale_at(shop, STRIPE);
    BEFALL(taken->payer, "submit", .cut = AFTER_COMMITTING, .status = 500, .body = API_ERROR);
    BEFALL(not_taken->payer, "submit", .status = 500, .body = API_ERROR,
           .header = "Stripe-Should-Retry: false");

    assert_ends(begin(taken), "succeeded", 1, 0);
    assert_calls(taken, "prepare submit query");
    assert_fails(begin(not_taken), "canceled", "prepare submit query cancel");
}

static void hurry_until(const struct sale *sale, const char *state)
{
    eventually(g_str_equal(field(status_of(sale), "state"), state) || (hasten(sale), false));
}

static void a_spent_count_fails_only_what_the_provider_cannot_have(void **state G_GNUC_UNUSED)
{
    struct sale *limited = new_sale(MOMO, "");
    BEFALL(limited->payer, "submit", ALWAYS, .status = 429);
    hurry_until(begin(limited), "failed");
    assert_fails(limited, "provider_unavailable", "submit submit submit submit submit");

    double stopped = payment_metric("duplicates_stopped_total");
    struct sale *replayed = new_sale(STRIPE, "");
    BEFALL(replayed->payer, "submit", .status = 500, .body = API_ERROR);
    hurry_until(begin(replayed), "failed");
    assert_fails(replayed, "canceled", text("prepare %scancel", repeated("submit query ", 5)));
    assert_true(payment_metric("duplicates_stopped_total") == stopped + 4);

    struct sale *dropped = new_sale(MOMO, "");
    BEFALL(dropped->payer, "submit", ALWAYS, .cut = AFTER_SENDING);
    begin(dropped);
    eventually(findings_of(dropped, "unsubmitted") >= 8 || (hasten(dropped), false));
    assert_true(g_str_has_prefix(calls_of(dropped->payer),
                                 text("%squery query query", repeated("submit query ", 5))));
    assert_ends(dropped, "outcome_unknown", 0, 0);
}

static void the_deadline_cuts_a_call_short_and_stops_sending(void **state G_GNUC_UNUSED)
{
    struct sale *slow = new_sale(STRIPE, ",'deadline_seconds':3,'timeout_seconds':90");
    BEFALL(slow->payer, "submit", .waits = true);
    begin(slow);

    assert_fails(slow, "canceled", "prepare submit query cancel");
    payer_heal(slow->payer); /* the confirmation arrives after all */
    eventually(slow->payer->waiting == 0);
    assert_calls(slow, "prepare submit query cancel");
    assert_ends(slow, "failed", 0, 0);

    struct sale *stale = sale_at(slow->shop, MOMO);
    PGconn *holder = hold_station(stale->station);
    enqueue(stale->request);
    stale->id = stale->request.key;
    int64_t deadline = g_get_monotonic_time() + 2400000; /* too little is left to start */
    eventually(g_get_monotonic_time() > deadline);
    let_go(holder);
    assert_fails(stale, "provider_unavailable", "");
}

/* Each payment's query is answered, so the breaker alone would let every resend through. */
static void retries_share_a_budget(void **state G_GNUC_UNUSED)
{
    enum {
        SALES = 28
    };
    const struct shop *shop = new_shop(",'concurrency':4");
    struct sale *sales[SALES];
    struct request requests[SALES];
    for (size_t i = 0; i < SALES; i++) {
        sales[i] = sale_at(shop, STRIPE);
        sales[i]->id = sales[i]->request.key;
        requests[i] = sales[i]->request;
        BEFALL(sales[i]->payer, "submit", 2, .status = 409, .body = API_ERROR);
    }
    ask_all(requests, SALES, 4);
    eventually(sql_finds("SELECT FROM provider_evidence WHERE station = %d AND breaker = 'closed' "
                         "AND finding = 'held_back' AND detail = 'the retry budget is spent'",
                         shop->station->number));

    assert_ends(begin(sale_at(shop, STRIPE)), "succeeded", 1, 0); /* a first send needs none */
    for (size_t i = 0; i < SALES; i++)
        assert_true(sales[i]->payer->charges[STRIPE] <= 1);
}

/* The provider takes the money, and then fails until its breaker opens. */
static struct sale *sale_that_opens_the_breaker(const char *policy)
{
    struct sale *sale = new_sale(MOMO, policy);
    BEFALL(sale->payer, "submit", .cut = AFTER_COMMITTING);
    BEFALL(sale->payer, "query", 4, .status = 503);
    BEFALL(sale->payer, "query", .waits = true, .status = 503);
    begin(sale);
    eventually(sale->payer->waiting == 1 || (hasten(sale), false));
    assert_true(findings_of(sale, "held_back") + findings_of(sale, "shut_out") > 0);
    assert_unposted(sale, "outcome_unknown");
    return sale;
}

static void an_open_breaker_queues_work_until_a_probe_succeeds(void **state G_GNUC_UNUSED)
{
    struct sale *first = sale_that_opens_the_breaker("");
    assert_calls(first, "submit query query query query query");
    assert_true(time_of_call(first->payer, 5) - time_of_call(first->payer, 4) >= 2000000);
    assert_true(payment_metric("breakers_half_open") >= 1);

    struct sale *queued = begin(sale_at(first->shop, MOMO));
    eventually(findings_of(queued, "held_back") > 0);
    assert_ends(begin(sale_at(first->shop, STRIPE)), "succeeded", 1, 0);
    payer_heal(first->payer); /* the probe fails, and it opens again */
    eventually(payment_metric("breakers_open") >= 1);
    assert_calls(queued, "");
    assert_field(status_of(queued), "state", "received");

    hurry_until(queued, "succeeded");
    hurry_until(first, "succeeded");
    assert_ends(queued, "succeeded", 1, 0);
    assert_ends(first, "succeeded", 1, 0);
}

static void an_open_breaker_refuses_new_work_but_fails_no_unknown(void **state G_GNUC_UNUSED)
{
    struct sale *first = sale_that_opens_the_breaker(",'when_open':'refuse'");
    assert_fails(begin(sale_at(first->shop, MOMO)), "provider_unavailable", "");

    struct sale *diverted = sale_at(first->shop, MOMO);
    diverted->request = request_for(diverted, ",'fallback_provider':'stripe'");
    assert_ends(begin(diverted), "succeeded", 1, 0);
    assert_calls(diverted, "prepare submit");
    assert_unposted(first, "outcome_unknown");
}

/* Six calls hang until their deadline of 4 s, having begun after `delay_ms` of it. */
static bool hanging_opens_the_breaker(int delay_ms)
{
    const struct shop *shop = new_shop(",'deadline_seconds':4,'timeout_seconds':90");
    struct sale *sales[6];
    for (size_t i = 0; i < G_N_ELEMENTS(sales); i++) {
        sales[i] = sale_at(shop, STRIPE);
        sales[i]->id = sales[i]->request.key;
        BEFALL(sales[i]->payer, "prepare", .waits = true);
    }
    PGconn *holder = hold_station(shop->station);
    for (size_t i = 0; i < G_N_ELEMENTS(sales); i++)
        enqueue(sales[i]->request);
    g_usleep((gulong)delay_ms * 1000);
    let_go(holder);
    for (size_t i = 0; i < G_N_ELEMENTS(sales); i++)
        await_state(sales[i], "failed");

    change_account(shop, STRIPE, ",'deadline_seconds':120");
    assert_ends(begin(sale_at(shop, STRIPE)), "succeeded", 1, 0);
    return sql_finds("SELECT FROM provider_evidence WHERE station = %d AND breaker <> 'closed'",
                     shop->station->number);
}

static void calls_that_a_deadline_cut_short_open_no_breaker(void **state G_GNUC_UNUSED)
{
    assert_false(hanging_opens_the_breaker(2100));
    assert_true(hanging_opens_the_breaker(0));
}

static void the_fallback_follows_a_definitive_no_and_never_an_unknown(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop("");
    struct sale *declined = sale_at(shop, STRIPE);
    declined->request = request_for(declined, ",'fallback_provider':'mtn_momo'");
    payer_decides(declined->payer, DECLINES);
    BEFALL(declined->payer, "cancel", .waits = true);
    begin(declined);
    eventually(declined->payer->waiting == 1);
    assert_int_equal(rows_in(shop->station, "provider_attempts"), 1);
    payer_decides(declined->payer, PAYS);
    payer_heal(declined->payer);
    assert_ends(declined, "succeeded", 1, 0);
    assert_calls(declined, "prepare submit cancel submit query");
    assert_field(status_of(declined), "provider", "mtn_momo");

    struct sale *unknown = sale_at(shop, MOMO);
    unknown->request = request_for(unknown, ",'fallback_provider':'stripe'");
    unknown_sale(unknown);
    eventually(findings_of(unknown, "rejected") >= 3 || (hasten(unknown), false));
    assert_applied(decide(unknown, "failed"));
    assert_int_equal(rows_in(shop->station, "provider_attempts"), 3);
    assert_int_equal(unknown->payer->charges[STRIPE], 0);
}

static void a_slow_provider_gets_its_limit_and_delays_nothing_else(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop(",'concurrency':2,'timeout_seconds':90");
    struct sale *slow[5];
    for (size_t i = 0; i < G_N_ELEMENTS(slow); i++) {
        slow[i] = sale_at(shop, STRIPE);
        BEFALL(slow[i]->payer, "prepare", .waits = true);
        begin(slow[i]);
    }
    eventually(slow[0]->payer->waiting + slow[1]->payer->waiting == 2);

    assert_applied(ask(cash_from(shop->station, given_subscriber(shop->station, 100), 100)));
    assert_ends(begin(sale_at(shop, MOMO)), "succeeded", 1, 0);
    assert_ends(begin(new_sale(STRIPE, "")), "succeeded", 1, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(slow); i++)
        assert_calls(slow[i], i < 2 ? "prepare" : "");

    for (size_t i = 0; i < G_N_ELEMENTS(slow); i++) {
        payer_heal(slow[i]->payer);
        assert_ends(slow[i], "succeeded", 1, 0);
    }
}

static void the_metrics_count_attempts_calls_and_unknowns(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *name;
        int rise;
    } counters[] = {{"attempts_total", 1},
                    {"calls_total", 5},
                    {"first_sends_total", 2},
                    {"resends_total", 1},
                    {"settled_by_query_total", 1}};
    double before[G_N_ELEMENTS(counters)];
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        before[i] = payment_metric(counters[i].name);
    const char *sends = sql("SELECT orders + 2, resends + 1 FROM vitals()");
    struct sale *sale = new_sale(STRIPE, "");
    BEFALL(sale->payer, "submit", .cut = AFTER_SENDING);
    BEFALL(sale->payer, "submit", .cut = AFTER_COMMITTING, .waits = true);
    begin(sale);

    eventually(fleet_figure("provider_oldest_unknown_seconds") >= 1);
    assert_true(fleet_figure("provider_unknowns") >= 1);
    eventually(sale->payer->waiting == 1);
    payer_heal(sale->payer);
    assert_ends(sale, "succeeded", 1, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        assert_int_equal((int)(payment_metric(counters[i].name) - before[i]), counters[i].rise);
    assert_sql(sends, "SELECT orders, resends FROM vitals()");
    assert_true(fleet_figure("provider_retry_amplification") > 1);
}

static void assert_only_its_own_calls_wait(const char *damaged_table)
{
    struct sale *earlier = new_sale(STRIPE, "");
    struct sale *damaged = unknown_sale(new_sale(STRIPE, ""));
    struct sale *later = new_sale(MOMO, "");
    corrupt_rows(damaged_table, text("station = %d", damaged->station->number));
    eventually(metric("payment", "sanad_provider_stations_unreadable") == 1 ||
               (hasten(damaged), false));
    payer_heal(damaged->payer);

    assert_ends(begin(earlier), "succeeded", 1, 0);
    assert_ends(begin(later), "succeeded", 1, 0);
    assert_true(metric("payment", "sanad_provider_stations_unreadable") == 1);

    mend_rows();
    eventually(!has_calls_to_come(damaged->station) || (hasten(damaged), false));
    assert_ends(damaged, "succeeded", 1, 0);
    eventually(metric("payment", "sanad_provider_stations_unreadable") == 0);
}

static void a_corrupt_attempt_stops_no_other_stations_calls(void **state G_GNUC_UNUSED)
{
    assert_only_its_own_calls_wait("provider_attempts");
}

static void a_corrupt_payment_stops_no_other_stations_calls(void **state G_GNUC_UNUSED)
{
    assert_only_its_own_calls_wait("provider_payments");
}

int run_retries(void)
{
    const struct CMUnitTest retries[] = {
        STORY(a_decline_is_final_and_frees_the_subscriber),
        STORY(a_declined_refund_leaves_the_payment_and_may_be_asked_again),
        STORY(validation_and_authentication_errors_are_never_retried),
        STORY(an_expired_token_is_renewed),
        STORY(retry_after_is_honoured),
        STORY(a_500_is_unknown_until_stripe_says_more),
        STORY(a_spent_count_fails_only_what_the_provider_cannot_have),
        STORY(the_deadline_cuts_a_call_short_and_stops_sending),
        STORY(retries_share_a_budget),
        STORY(an_open_breaker_queues_work_until_a_probe_succeeds),
        STORY(an_open_breaker_refuses_new_work_but_fails_no_unknown),
        STORY(calls_that_a_deadline_cut_short_open_no_breaker),
        STORY(the_fallback_follows_a_definitive_no_and_never_an_unknown),
        STORY(a_slow_provider_gets_its_limit_and_delays_nothing_else),
        STORY(a_corrupt_attempt_stops_no_other_stations_calls),
        STORY(a_corrupt_payment_stops_no_other_stations_calls),
        STORY(the_metrics_count_attempts_calls_and_unknowns),
    };
    return cmocka_run_group_tests(retries, NULL, NULL);
}
