#include "world.h"

static const struct {
    const char *outcome;
    int statuses[13];
} policy[] = {
    {"deferred", {401}},
    {"retryable", {202, 408, 429, 500, 502, 503, 504}},
    {"blocked", {400, 403, 404, 405, 409, 410, 412, 413, 415, 422, 431, 501}},
    {"unknown", {200, 201, 204, 301, 302, 402, 407, 418, 451, 505, 511}},
};

static void an_operations_status_is_its_policy(void **state G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(policy); i++)
        for (const int *status = policy[i].statuses; *status != 0; status++) {
            bool refused = g_str_equal(policy[i].outcome, "blocked");
            const char *key = pay("p", ALI, 1);
            given_result(key, json("%d SOME_CODE", *status));
            g_string_truncate(world.uploads, 0);

            assert_at(sync_now(), "outcome", refused ? "done" : policy[i].outcome);
            assert_state(key, refused ? "blocked" : "pending");
            given_result(key, NULL);
            sync_now();
            assert_uploads(refused ? "p|" : "p|p|");
        }
}

static void in_progress_is_not_a_refusal(void **state G_GNUC_UNUSED)
{
    const char *slow = pay("slow", ALI, 1), *quick = pay("quick", MONA, 1);
    given_result(slow, "409 OPERATION_IN_PROGRESS");
    assert_at(sync_now(), "outcome", "retryable");
    assert_uploads("slow quick|");
    assert_state(slow, "pending");
    assert_state(quick, "applied");
}

static void assert_round_fails(const char *key, struct mishap mishap, const char *outcome)
{
    int before = world.requests;
    given_mishap(mishap);
    assert_at(sync_now(), "outcome", outcome);
    assert_int_equal(world.requests, before + 1);
    assert_state(key, "pending");
}

static void a_failed_request_settles_nothing_and_is_not_repeated(void **state G_GNUC_UNUSED)
{
    const char *key = pay("p", ALI, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(policy); i++)
        for (const int *status = policy[i].statuses; *status != 0; status++)
            assert_round_fails(key,
                               (struct mishap){.status = *status, .body = json("{'code':'X'}")},
                               policy[i].outcome);
    assert_round_fails(key, (struct mishap){.delivery = SANAD_UNREACHABLE}, "deferred");
    assert_round_fails(key, (struct mishap){.delivery = SANAD_INTERRUPTED}, "retryable");
    assert_round_fails(key, (struct mishap){.status = 403, .body = "<h1>Proxy</h1>"}, "unknown");

    const char *const impostors[] = {
        "<html>Sign in to the hotel's Wi-Fi</html>",
        NULL,
        json("{'results':[]}"),
        json("{'results':[{'key':'" MONA "','status':201,'body':{'id':'x'}}]}"),
        json("{'results':[{'key':'%s','status':201}]}", key),
        json("{'results':[{'key':'%s','status':409}]}", key),
        json("{'results':[{'key':'%s','status':201,'body':{'id':'x'}}", key),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(impostors); i++)
        assert_round_fails(key, (struct mishap){.status = 200, .body = impostors[i]}, "unknown");
}

static void a_portals_page_does_not_touch_the_copy(void **state G_GNUC_UNUSED)
{
    given_mishap((struct mishap){.status = 200, .body = "<html></html>"});
    assert_at(sync_now(), "outcome", "unknown");
    given_mishap((struct mishap){.status = 200, .body = json("{'items':[]}")});
    assert_at(sync_now(), "outcome", "unknown");
    assert_balance(ALI, "1000.00");
}

static void a_misshapen_page_is_an_unknown_answer_not_a_broken_file(void **state G_GNUC_UNUSED)
{
    g_autofree char *opening = g_strnfill(2020, '[');
    g_autofree char *closing = g_strnfill(2020, ']');
    const char *const fields[] = {"'meters':['x']", "'invoices':'x'",
                                  json("'deep':%s%s", opening, closing)};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        given_page(json("{'type':'account','id':'" ALI "',%s}", fields[i]), "", false);
        assert_at(sync_now(), "outcome", "unknown");
    }
    assert_balance(ALI, "1000.00");
}

static void a_repeated_or_escaped_name_is_stored_as_it_was_checked(void **state G_GNUC_UNUSED)
{
    given_page(
        json("{'type':'account','id':null,'\\u0069d':'" ALI "','subscriber':{'balance':'7'}}"), "",
        false);

    assert_at(sync_now(), "outcome", "done");
    assert_balance(ALI, "7.00");
}

static const char *fail_a_round(int status, const char *retry_after)
{
    given_mishap((struct mishap){
        .status = status, .retry_after = retry_after, .body = json("{'code':'X'}")});
    return sync_with(0);
}

static void the_wait_doubles_to_five_minutes_and_survives_restarts(void **state G_GNUC_UNUSED)
{
    static const int waits_s[] = {30, 60, 120, 240, 300, 300};
    for (size_t i = 0; i < G_N_ELEMENTS(waits_s); i++) {
        assert_at(fail_a_round(500, NULL), "wait_ms", json("%d000", waits_s[i]));
        restart_app();
        world.now_ms += waits_s[i] * 1000 - 1;
        assert_at(sync_with(0), "outcome", "waiting");
        assert_at(status(), "wait_ms", "1");
        world.now_ms++;
    }
    assert_int_equal(world.requests, G_N_ELEMENTS(waits_s));

    assert_at(sync_with(0), "outcome", "done");
    world.jitter = 6000;
    assert_at(fail_a_round(500, NULL), "wait_ms", "24000");
}

static void retry_after_holds_even_when_a_person_asks(void **state G_GNUC_UNUSED)
{
    assert_at(fail_a_round(429, "600"), "wait_ms", "600000");
    world.now_ms += 599000;
    assert_at(sync_now(), "outcome", "waiting");
    world.now_ms += 1000;
    assert_at(fail_a_round(503, "Tue, 10 Mar 2026 10:10:00 GMT"), "wait_ms", "3600000");
    world.now_ms += 3600000;
    assert_at(fail_a_round(503, "soon"), "wait_ms", "120000");
    assert_at(sync_now(), "outcome", "done");
    assert_at(fail_a_round(503, "99999999999999999999"), "wait_ms", "86400000");
}

static void a_strangers_retry_after_cannot_silence_the_phone(void **state G_GNUC_UNUSED)
{
    given_mishap((struct mishap){.status = 503, .retry_after = "86400", .body = "<h1>Proxy</h1>"});
    assert_at(sync_now(), "wait_ms", "300000");
    assert_at(sync_now(), "outcome", "done");
}

static void signing_in_need_not_wait(void **state G_GNUC_UNUSED)
{
    sanad_outbox_set_server(world.outbox, "http://127.0.0.1", NULL, NULL);
    assert_at(sync_with(0), "wait_ms", "30000");
    restart_app();
    assert_at(sync_with(0), "outcome", "done");
}

static void requests_shrink_to_fit_a_poor_link_and_grow_back(void **state G_GNUC_UNUSED)
{
    for (int i = 0; i < 5; i++) {
        given_mishap((struct mishap){.delivery = SANAD_INTERRUPTED});
        sync_now();
        restart_app();
    }
    for (int i = 0; i < 4; i++)
        pay("p", ALI, 1);
    world.request_takes_ms = 10000;
    sync_now();
    assert_uploads("p p p|p|");
    assert_non_null(strstr(world.last_url, "limit=7&"));

    world.request_takes_ms = 0;
    for (int i = 0; i < 5; i++)
        given_page("", "", true);
    sync_now();
    assert_non_null(strstr(world.last_url, "limit=250&"));
}

/* The reply to a payment is lost, and the next server finds fault with one of its fields. */
static const char *resend_to_stricter_server(struct mishap lookup)
{
    const char *key = pay("p", ALI, 1);
    given_mishap((struct mishap){.delivery = SANAD_INTERRUPTED});
    sync_now();
    given_mishap((struct mishap){
        .status = 200,
        .body = json(
            "{'results':[{'key':'%s','status':422,'body':{'code':'FIELD_UNKNOWN','field':'x'}}]}",
            key)});
    given_mishap(lookup);
    sync_now();
    return key;
}

static void a_bad_field_blocks_a_resend_only_if_it_was_never_applied(void **state G_GNUC_UNUSED)
{
    struct mishap lookup = {.status = 200,
                            .body = json("{'state':'applied','status':201,'body':{'id':'x'}}")};
    assert_state(resend_to_stricter_server(lookup), "applied");
    lookup.body = json("{'state':'pending'}");
    assert_state(resend_to_stricter_server(lookup), "blocked");
    lookup.body = "<html></html>";
    assert_state(resend_to_stricter_server(lookup), "pending");
}

static void a_refusal_can_be_resolved_from_its_own_phone(void **state G_GNUC_UNUSED)
{
    const char *key = pay("p", ALI, 5000);
    given_result(key, "409 PAYMENT_EXCEEDS_BALANCE");
    sync_now();
    save("resolve", json("/v1/review/%s/resolve", key), "{'decision':'post','reason':'a'}");
    sync_now();
    assert_uploads("p|resolve|");
}

static void setting_the_clock_back_does_not_stall_the_phone(void **state G_GNUC_UNUSED)
{
    fail_a_round(500, "60");
    world.now_ms -= (int64_t)365 * 86400000;
    assert_at(sync_with(0), "outcome", "done");
}

static void a_round_has_one_deadline(void **state G_GNUC_UNUSED)
{
    for (int page = 0; page < 4; page++)
        given_page("", "", true);
    world.request_takes_ms = 20000;

    const char *report = sync_with(0);
    assert_at(report, "outcome", "unfinished");
    assert_at(report, "wait_ms", "0");
    assert_int_equal(world.requests, 3);
    assert_int_equal(world.last_timeout_ms, 20000);
    assert_at(sync_with(0), "outcome", "done");
}

static void too_large_an_upload_is_halved(void **state G_GNUC_UNUSED)
{
    for (int i = 0; i < 4; i++)
        pay("p", ALI, 1);
    given_mishap((struct mishap){.status = 413});
    sync_now();
    sync_now();
    for (int i = 0; i < 3; i++)
        pay("later", ALI, 1);
    sync_now();
    assert_uploads("p p p p|p p|p p|later later later|");
}

static void only_its_own_member_may_send_an_outbox(void **state G_GNUC_UNUSED)
{
    pay("p", ALI, 1);
    sanad_outbox_set_server(world.outbox, "http://127.0.0.1", NULL, NULL);
    assert_at(sync_now(), "reason.code", "SIGNED_OUT");
    sanad_outbox_set_server(world.outbox, "http://127.0.0.1", "secret-2", NULL);
    world.member_id = "nadia";
    assert_at(sync_now(), "reason.code", "ANOTHER_MEMBER");
    assert_uploads("");

    sanad_outbox_set_server(world.outbox, "http://127.0.0.1", "secret-3", NULL);
    world.member_id = "salem";
    assert_at(sync_now(), "applied", "1");
    assert_int_equal(sanad_outbox_set_server(world.outbox, "http://127.0.0.1", "a\r\nb", NULL),
                     SANAD_INVALID);
}

int test_failures(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_operations_status_is_its_policy),
        TEST(in_progress_is_not_a_refusal),
        TEST(a_failed_request_settles_nothing_and_is_not_repeated),
        TEST(a_portals_page_does_not_touch_the_copy),
        TEST(a_misshapen_page_is_an_unknown_answer_not_a_broken_file),
        TEST(a_repeated_or_escaped_name_is_stored_as_it_was_checked),
        TEST(the_wait_doubles_to_five_minutes_and_survives_restarts),
        TEST(retry_after_holds_even_when_a_person_asks),
        TEST(a_strangers_retry_after_cannot_silence_the_phone),
        TEST(signing_in_need_not_wait),
        TEST(requests_shrink_to_fit_a_poor_link_and_grow_back),
        TEST(a_bad_field_blocks_a_resend_only_if_it_was_never_applied),
        TEST(a_refusal_can_be_resolved_from_its_own_phone),
        TEST(setting_the_clock_back_does_not_stall_the_phone),
        TEST(a_round_has_one_deadline),
        TEST(too_large_an_upload_is_halved),
        TEST(only_its_own_member_may_send_an_outbox),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
