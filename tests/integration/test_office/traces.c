#include "office.h"

static const struct answer *trace(const struct member *as, const char *id)
{
    return get(as, "/v1/trace/%s", id);
}

static void any_id_of_an_operation_tells_its_story(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    const char *ali = given_subscriber(station, 1000);
    const char *invoice = given_invoice(station, given_meter(station, ali), 5);
    const char *payment = id_made_by(take_cash(station, ali, 400, NULL));
    const char *reversal = id_made_by(reverse_one_of(station, "payments", payment));

    const char *both =
        text("state=applied outcome.status=201 document.id=%s subscriber.id=%s "
             "entries.0.debit=cash entries.1.kind=reversal entries.1.balance=1050.00 "
             "sms.0.occasion=payment sms.1.occasion=reversal",
             payment, ali);
    assert_shows(trace(station->collector, payment),
                 text("command.operation=payment.take %s", both));
    assert_shows(trace(station->manager, reversal),
                 text("command.operation=payment.reverse %s", both));
    assert_shows(trace(station->manager, invoice), "document.total=1050.00 sms.0.occasion=invoice");
    assert_shows(trace(station->manager, ali),
                 "entries.0.kind=opening_balance entries.3.kind=reversal");

    assert_contains(run_ok("sanad trace %s", payment), "payment.take");
    struct answer printed = {0};
    answer_set_body(&printed, run_ok("sanad trace %s --json", payment));
    assert_field(&printed, "station_id", station->id);
    assert_field(&printed, "entries", field(trace(station->manager, payment), "entries"));
}

static void a_refusal_leads_to_its_review_and_its_payment(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 100);
    const char *refused = take_cash(station, ali, 400, NULL)->key;
    assert_shows(trace(station->collector, refused),
                 text("state=refused outcome.code=PAYMENT_EXCEEDS_BALANCE review.0.status=open "
                      "review.0.request.amount=400.00 entries=[] subscriber.id=%s",
                      ali));

    const char *posted = id_made_by(resolve_item(station, refused, "post"));

    assert_shows(trace(station->manager, refused),
                 "state=refused review.0.resolution=posted entries.0.balance=-300.00");
    assert_shows(trace(station->manager, posted), text("state=applied review.0.key=%s", refused));
}

static void a_story_is_only_for_its_sender_and_the_managers(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *payment = id_made_by(take_cash(station, given_subscriber(station, 9), 4, NULL));
    const struct member *strangers[] = {new_member(station, "collector"), new_station()->manager};
    for (size_t i = 0; i < G_N_ELEMENTS(strangers); i++) {
        const struct answer *answer =
            assert_field(trace(strangers[i], payment), "state", "pending");
        assert_int_equal(json_object_size(answer->json), 2);
    }
    const struct output *unknown = run("sanad trace %s", new_key());
    assert_int_equal(unknown->status, 1);
    assert_contains(unknown->err, "no outcome is recorded");
}

static void an_attempt_shows_its_evidence_and_budget_but_no_secret(void **state G_GNUC_UNUSED)
{
    cut_off_providers();
    const struct station *station = new_station();
    assert_applied(
        post(station->manager, "/v1/provider-accounts",
             "{'provider':'stripe','secret_key':'sk_test_Hidden','deadline_seconds':2}"));
    const char *payment = post(station->collector, "/v1/provider-payments",
                               "{'subscriber_id':'%s','amount':400,'provider':'stripe',"
                               "'payment_method':'pm'}",
                               given_subscriber(station, 1000))
                              ->key;
    eventually(g_strcmp0(field(trace(station->collector, payment), "document.state"), "failed") ==
               0);
    const char *attempt = field(trace(station->collector, payment), "attempts.0.id");

    const struct answer *story = trace(station->collector, attempt);

    assert_shows(story, text("key=%s attempts.0.state=failed attempts.0.budget_ms=2000 "
                             "attempts.0.evidence.0.source=call entries=[]",
                             payment));
    assert_true(json_is_integer(json_at(story->json, "attempts.0.used_ms")));
    const char *printed = run_ok("sanad trace %s", attempt);
    assert_contains(printed, "budget_ms");
    assert_null(strstr(text("%s%s", story->body, printed), "Hidden"));
}

int run_traces(void)
{
    const struct CMUnitTest stories[] = {
        STORY(any_id_of_an_operation_tells_its_story),
        STORY(a_refusal_leads_to_its_review_and_its_payment),
        STORY(a_story_is_only_for_its_sender_and_the_managers),
        STORY(an_attempt_shows_its_evidence_and_budget_but_no_secret),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
