/* Checks by programs that others wrote: localstripe, and Stripe's own library. */
#include "sale.h"

#include <signal.h>
#include <sys/wait.h>

static const char *checker(void)
{
    const char *directory = g_getenv("SANAD_CHECKERS");
    if (directory == NULL)
        skip();
    return text("'%s/python' '%s/tests/checkers/stripe_checks.py'", directory, SANAD_SOURCE_DIR);
}

static void stop_localstripe(void *pid)
{
    kill(GPOINTER_TO_INT(pid), SIGKILL);
    waitpid(GPOINTER_TO_INT(pid), NULL, 0);
    point_worker_at(port_of(STRIPE));
}

static const struct answer *localstripe(const char *path)
{
    return ask(
        (struct request){.server = text("http://127.0.0.1:%d", api_port() + LOCALSTRIPE_PORT),
                         .path = path,
                         .headers = {"Authorization: Bearer " STRIPE_KEY}});
}

static void start_localstripe(void)
{
    g_auto(GStrv) words = NULL;
    GPid pid = 0;
    int port = api_port() + LOCALSTRIPE_PORT;
    assert_true(g_shell_parse_argv(text("%s serve %d", checker(), port), NULL, &words, NULL));
    assert_true(
        g_spawn_async(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid, NULL));
    keep(GINT_TO_POINTER(pid), stop_localstripe);
    point_worker_at(port);
    eventually(localstripe("/v1/charges")->status == 200);
}

static struct sale *card_sale(const struct shop *shop, const char *payment_method)
{
    struct sale *sale = sale_at(shop, STRIPE);
    sale->request =
        prepare(shop->station->collector, "/v1/provider-payments",
                "{'subscriber_id':'%s','amount':400,'provider':'stripe','payment_method':'%s'}",
                sale->subscriber, payment_method);
    return begin(sale);
}

static void the_adapter_charges_and_refunds_at_localstripe(void **state G_GNUC_UNUSED)
{
    start_localstripe();
    const struct shop *shop = new_shop("");
    struct sale *sale = card_sale(shop, "pm_card_visa");
    const char *intent = field(await_state(sale, "succeeded"), "provider_reference");
    assert_field(localstripe(text("/v1/payment_intents/%s", intent)), "metadata.sanad_payment",
                 sale->id);
    const struct answer *charges = localstripe("/v1/charges");
    assert_field(charges, "total_count", "1");
    assert_field(charges, "data.0.amount", "40000");
    assert_balance(shop->station, sale->subscriber, "600.00");

    assert_applied(refund(sale));
    await_state(sale, "refunded");
    assert_field(localstripe("/v1/refunds"), "total_count", "1");
    assert_balance(shop->station, sale->subscriber, "1000.00");

    assert_field(await_state(card_sale(shop, "pm_card_chargeCustomerFail"), "failed"), "failure",
                 "card_declined");
    await_state(card_sale(shop, "pm_unheard_of"), "failed");
    assert_int_equal(rows_in(shop->station, "payments"), 1);
}

static void stripes_library_and_sanad_accept_the_same_signatures(void **state G_GNUC_UNUSED)
{
    const char *command = checker();
    struct sale *sale = unknown_sale(new_sale(STRIPE, ""));
    const char *event = stripe_event("payment_intent.succeeded", stripe_object_of(sale->payer),
                                     "'description':'فاتورة الكهرباء'");
    const char *ours = stripe_signature(event, NOTICE_SECRET, 0);
    const char *headers[] = {
        ours, text("%s,v1=%064d,v0=1", ours, 0), stripe_signature(event, NOTICE_SECRET, 400),
        stripe_signature(event, "whsec_another", 0), stripe_signature("{}", NOTICE_SECRET, 0)};
    char **lines = lines_of(run_ok("%s signatures %s %s %s %s %s %s %s", command, NOTICE_SECRET,
                                   (char *)keep(g_shell_quote(event), g_free), headers[0],
                                   headers[1], headers[2], headers[3], headers[4]));

    assert_status(ask(signed_notice(sale->shop, event, lines[0])), 200);
    assert_ends(sale, "succeeded", 1, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        assert_string_equal(lines[i + 1], i < 2 ? "accepted" : "refused");
        assert_status(ask(signed_notice(sale->shop, event, headers[i])), i < 2 ? 200 : 400);
    }
}

int run_outsiders(void)
{
    const struct CMUnitTest outsiders[] = {
        STORY(stripes_library_and_sanad_accept_the_same_signatures),
        STORY(the_adapter_charges_and_refunds_at_localstripe),
    };
    return cmocka_run_group_tests(outsiders, NULL, NULL);
}
