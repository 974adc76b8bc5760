/* Stripe's signed notices and MoMo's unsigned callbacks. */
#include "sale.h"
#include "support/neighbours.h"

#define SUCCEEDED "payment_intent.succeeded"

static const char *success_of(const struct sale *sale, const char *changes)
{
    return stripe_event(SUCCEEDED, stripe_object_of(sale->payer), changes);
}

static struct request callback(const struct shop *shop, const char *attempt, const char *status)
{
    return (struct request){
        .path = shop->notice_paths[MOMO],
        .body = json("{'externalId':'%s','status':'%s','amount':'400','currency':'YER'}", attempt,
                     status)};
}

static void notices_in_any_order_and_repeated_post_once(void **state G_GNUC_UNUSED)
{
    static const char *const orders[] = {"012", "021", "102", "120", "201", "210"};
    const struct shop *shop = new_shop("");
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++) {
        struct sale *sale = unknown_sale(sale_at(shop, STRIPE));
        json_t *intent = stripe_object_of(sale->payer);
        const char *events[] = {
            stripe_event("payment_intent.processing", intent, "'status':'processing'"),
            stripe_event("payment_intent.payment_failed", intent,
                         "'status':'requires_payment_method'"),
            success_of(sale, "")};
        for (size_t n = 0; n < 6; n++)
            notify(shop, events[orders[i][n % 3] - '0']);
        notify(shop, success_of(sale, "")); /* the same news under another id */
        await_notices(shop);

        assert_ends(sale, "succeeded", 1, 0);
        assert_int_equal(findings_of(sale, "succeeded"), 2);
    }
    assert_string_equal(review_of(shop->station), "");
}

static void a_notice_can_overtake_the_answer(void **state G_GNUC_UNUSED)
{
    struct sale *sale = new_sale(STRIPE, "");
    BEFALL(sale->payer, "submit", .cut = AFTER_COMMITTING, .waits = true);
    begin(sale);
    eventually(sale->payer->waiting == 1);
    notify(sale->shop, success_of(sale, ""));
    assert_ends(sale, "succeeded", 1, 0);

    payer_heal(sale->payer);
    eventually(findings_of(sale, "no_answer") == 1);
    assert_ends(sale, "succeeded", 1, 0);
    assert_false(has_calls_to_come(sale->station));
}

static void no_late_notice_overwrites_a_refund(void **state G_GNUC_UNUSED)
{
    struct sale *sale = paid_sale(STRIPE, "");
    const char *late = success_of(sale, "");
    BEFALL(sale->payer, "submit", .cut = AFTER_COMMITTING);
    BEFALL(sale->payer, "query", ALWAYS, .status = 503);
    assert_applied(refund(sale));
    await_field(sale, "refund.state", "outcome_unknown");
    json_t *returned = stripe_object_of(sale->payer);
    notify(sale->shop, stripe_event("refund.updated", returned, ""));
    assert_ends(sale, "refunded", 1, 1);

    notify(sale->shop, late);
    notify(sale->shop, stripe_event("refund.created", returned, "'status':'pending'"));
    notify(sale->shop, stripe_event("refund.failed", returned, "'status':'failed'"));
    await_notices(sale->shop);
    assert_ends(sale, "refunded", 1, 1);
    assert_string_equal(review_of(sale->station), "PROVIDER_REFUND_FAILED_LATE");
}

static void stale_news_of_success_does_not_revive_a_failed_refund(void **state G_GNUC_UNUSED)
{
    struct sale *sale = paid_sale(STRIPE, "");
    payer_decides(sale->payer, DECLINES);
    assert_applied(refund(sale));
    await_field(sale, "refund.state", "failed");

    notify(sale->shop,
           stripe_event("refund.created", stripe_object_of(sale->payer), "'status':'succeeded'"));
    eventually(findings_of(sale, "declined") == 2);
    assert_ends(sale, "succeeded", 1, 0);
    assert_calls(sale, "submit query");
}

static void a_forged_or_old_notice_never_reaches_kafka(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(STRIPE, ""));
    const struct bookmark *mark = bookmark("sanad.provider.notices");
    const char *event = success_of(sale, "");
    const char *good = stripe_signature(event, NOTICE_SECRET, 0);
    const char *mac = strstr(good, "v1=") + strlen("v1=");
    const char *forgeries[] = {
        "",
        "t=,v1=",
        stripe_signature(event, "whsec_another", 0),
        stripe_signature(event, "", 0),
        stripe_signature(text("%s ", event), NOTICE_SECRET, 0),
        stripe_signature(event, NOTICE_SECRET, 400),
        stripe_signature(event, NOTICE_SECRET, -400),
        text("%.*s", (int)strlen(good) - 1, good),
        text("%.12s,v0=%s", good, mac),
        text("v1=%s", mac),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forgeries); i++)
        assert_problem(ask(signed_notice(sale->shop, event, forgeries[i])), 400,
                       "NOTICE_SIGNATURE_INVALID");
    assert_problem(ask(signed_notice(sale->shop, "[]", stripe_signature("[]", NOTICE_SECRET, 0))),
                   400, "NOTICE_MALFORMED");
    assert_status(
        ask((struct request){.path = text("/v1/provider-notices/%s", new_key()), .body = event}),
        404);
    assert_int_equal(records_since(mark, sale->station->id).count, 0);
    assert_unposted(sale, "outcome_unknown");

    assert_status(ask(signed_notice(sale->shop, event, text("v1=%064d,%s", 0, good))), 200);
    assert_int_equal(records_since(mark, sale->station->id).count, 1);
    assert_ends(sale, "succeeded", 1, 0);
}

static int status_under(const struct shop *shop, const char *secret)
{
    const char *event = json("{'id':'evt_%s','type':'ping'}", new_key());
    return ask(signed_notice(shop, event, stripe_signature(event, secret, 0)))->status;
}

static void two_secrets_hold_during_a_rotation(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop("");
    change_account(shop, STRIPE, ",'notice_secret':'whsec_second'");
    assert_int_equal(status_under(shop, NOTICE_SECRET), 200);
    assert_int_equal(status_under(shop, "whsec_second"), 200);

    change_account(shop, STRIPE, ",'notice_secret':'whsec_third'");
    assert_int_equal(status_under(shop, NOTICE_SECRET), 400);
    sql("UPDATE provider_accounts SET old_notice_secret_until = now() WHERE station = %d",
        shop->station->number);
    assert_int_equal(status_under(shop, "whsec_second"), 400);
    assert_int_equal(status_under(shop, "whsec_third"), 200);
}

static void a_notice_that_does_not_fit_goes_to_review(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(STRIPE, ""));
    const char *short_paid = success_of(sale, "'amount_received':39999");
    notify(sale->shop, short_paid);
    notify(sale->shop, short_paid);
    notify(sale->shop, success_of(sale, "'currency':'usd'"));
    notify(sale->shop, success_of(sale, "'metadata':{}"));
    notify(sale->shop, success_of(sale, text("'metadata':{'sanad_attempt':'%s'}", new_key())));
    notify(sale->shop, success_of(sale, "'id':'pi_of_someone_else'"));
    notify(sale->shop, json("{'id':'evt_1','type':'charge.dispute.created'}"));
    const struct shop *neighbour = new_shop("");
    notify(neighbour, success_of(sale, ""));
    await_notices(sale->shop);
    await_notices(neighbour);

    assert_string_equal(review_of(sale->station),
                        "PROVIDER_AMOUNT_MISMATCH PROVIDER_AMOUNT_MISMATCH "
                        "PROVIDER_NOTICE_UNMATCHED PROVIDER_NOTICE_UNMATCHED "
                        "PROVIDER_NOTICE_UNMATCHED PROVIDER_NOTICE_UNEXPECTED");
    assert_string_equal(review_of(neighbour->station), "");
    assert_unposted(sale, "outcome_unknown");
}

static void a_momo_callback_only_prompts_a_query(void **state G_GNUC_UNUSED)
{
    struct sale *sale = new_sale(MOMO, "");
    payer_decides(sale->payer, HESITATES);
    BEFALL(sale->payer, "submit", .cut = AFTER_COMMITTING, .status = 202,
           .header = "Retry-After: 600");
    BEFALL(sale->payer, "query", .status = 200, .body = "{\"status\":\"PENDING\"}",
           .header = "Retry-After: 600");
    await_state(begin(sale), "processing");

    assert_status(ask(callback(sale->shop, attempt_of(sale), "SUCCESSFUL")), 200);
    eventually(findings_of(sale, "pending") == 2);
    assert_ends(sale, "processing", 0, 0);

    payer_decides(sale->payer, PAYS);
    struct request put = callback(sale->shop, attempt_of(sale), "FAILED");
    put.method = "PUT";
    assert_status(ask(put), 200);
    assert_ends(sale, "succeeded", 1, 0);
    assert_calls(sale, "submit query query");
    assert_sql("t",
               "SELECT prompted_at >= min(at) + '5 s' FROM provider_attempts a JOIN "
               "provider_evidence e ON e.attempt_id = a.id AND finding = 'hint' WHERE a.id = '%s' "
               "GROUP BY prompted_at",
               attempt_of(sale));

    assert_status(ask(callback(sale->shop, new_key(), "SUCCESSFUL")), 200);
    eventually(g_str_equal(review_of(sale->station), "PROVIDER_NOTICE_UNMATCHED"));
}

/* MoMo says no to an order that it took, so the fallback begins. */
static struct sale *sale_with_a_false_no(const char *momo_attempt[static 1])
{
    struct sale *sale = new_sale(MOMO, "");
    sale->request = request_for(sale, ",'fallback_provider':'stripe'");
    BEFALL(sale->payer, "query", .status = 200,
           .body = "{\"status\":\"FAILED\",\"reason\":{\"code\":\"EXPIRED\"}}");
    BEFALL(sale->payer, "prepare", .waits = true);
    begin(sale);
    eventually(sale->payer->waiting == 1);
    *momo_attempt =
        sql("SELECT id FROM provider_attempts WHERE station = %d AND failure = 'EXPIRED'",
            sale->station->number);
    return sale;
}

static void a_late_success_stops_the_fallback(void **state G_GNUC_UNUSED)
{
    const char *attempt = NULL;
    struct sale *sale = sale_with_a_false_no(&attempt);
    assert_status(ask(callback(sale->shop, attempt, "SUCCESSFUL")), 200);
    await_state(sale, "succeeded");
    payer_heal(sale->payer);

    eventually(!has_calls_to_come(sale->station));
    assert_ends(sale, "succeeded", 1, 0);
    assert_calls(sale, "submit query prepare query");
}

static void if_both_providers_took_it_both_are_posted_and_flagged(void **state G_GNUC_UNUSED)
{
    const char *attempt = NULL;
    struct sale *sale = sale_with_a_false_no(&attempt);
    payer_heal(sale->payer);
    await_state(sale, "succeeded");
    assert_status(ask(callback(sale->shop, attempt, "SUCCESSFUL")), 200);

    eventually(g_str_equal(review_of(sale->station), "PROVIDER_CHARGED_TWICE"));
    assert_ends(sale, "succeeded", 2, 0);
}

/* The brokers that this ingress is given are a closed port. */
static void a_notice_that_kafka_lacks_gets_503(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(STRIPE, ""));
    const struct extra *cut_off =
        spawn_extra("ingress", text("SANAD_KAFKA_BROKERS=127.0.0.1:%d", api_port() + CLOSED_PORT));
    const char *event = success_of(sale, "");
    struct request notice =
        signed_notice(sale->shop, event, stripe_signature(event, NOTICE_SECRET, 0));
    const struct answer *answer = NULL;
    eventually((answer = ask(sent_to(notice, cut_off->url)))->status != 0);
    assert_status(answer, 503);
    assert_unposted(sale, "outcome_unknown");

    notify(sale->shop, event);
    assert_ends(sale, "succeeded", 1, 0);
}

static void a_notice_is_applied_without_the_webhook_service(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(STRIPE, ""));
    stop("webhook");
    notify(sale->shop, success_of(sale, ""));
    assert_ends(sale, "succeeded", 1, 0);
}

static void the_gauges_add_up_commands_and_notices(void **state G_GNUC_UNUSED)
{
    struct sale *sale = unknown_sale(new_sale(STRIPE, ""));
    struct account other = any_account();
    sql("UPDATE provider_attempts SET next_call_at = now() + interval '1 hour' WHERE station = %d",
        sale->station->number);
    before_each_payment(NULL, "RAISE data_corrupted");

    notify(sale->shop, success_of(sale, ""));
    enqueue(paying(other, 100));

    eventually(metric("payment", "sanad_stations_held") == 2);
    eventually(metric("payment", "sanad_backlog_commands") == 2);
    remove_payment_fault();
    assert_ends(sale, "succeeded", 1, 0);
    eventually(metric("payment", "sanad_stations_held") == 0);
}

int run_notices(void)
{
    const struct CMUnitTest notices[] = {
        STORY(notices_in_any_order_and_repeated_post_once),
        STORY(a_notice_can_overtake_the_answer),
        STORY(no_late_notice_overwrites_a_refund),
        STORY(stale_news_of_success_does_not_revive_a_failed_refund),
        STORY(a_forged_or_old_notice_never_reaches_kafka),
        STORY(two_secrets_hold_during_a_rotation),
        STORY(a_notice_that_does_not_fit_goes_to_review),
        STORY(a_momo_callback_only_prompts_a_query),
        STORY(a_late_success_stops_the_fallback),
        STORY(if_both_providers_took_it_both_are_posted_and_flagged),
        STORY(a_notice_that_kafka_lacks_gets_503),
        STORY(a_notice_is_applied_without_the_webhook_service),
        STORY(the_gauges_add_up_commands_and_notices),
    };
    return cmocka_run_group_tests(notices, NULL, NULL);
}
