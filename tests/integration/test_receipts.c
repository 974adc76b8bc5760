/* What counts as the same request, and how its outcome is waited for, replayed and looked up. */
#include "support/harness.h"

static const struct answer *look_up(const struct member *as, const char *key)
{
    return assert_status(get(as, "/v1/operations/%s", key), 200);
}

static void spelling_does_not_change_a_request(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 10000);
    const char *shouted = keep(g_ascii_strup(ali, -1), g_free);
    const char *noon = "2024-03-01T12:00:00+03:00";
    const char *spellings[] = {
        json("{'subscriber_id':'%s','amount':1500,'method':'cash','received_at':'%s'}", ali, noon),
        json("{'received_at':'%s','method':'cash','amount':1500,'subscriber_id':'%s'}", noon, ali),
        json(" {\n 'subscriber_id' : '%s',\t'amount': 1500, 'method': 'c\\u0061sh', 'received_at': "
             "'%s' }\r\n",
             ali, noon),
        json("{'subscriber_id':'%s','amount':'1500.00','method':'cash','received_at':'%s'}", ali,
             noon),
        json("{'subscriber_id':'%s','amount':1.5e3,'method':'cash','received_at':'%s'}", shouted,
             noon),
        json("{'subscriber_id':'%s','amount':'١٬٥٠٠٫٠٠','method':'cash','received_at':'%s'}", ali,
             noon),
        json("{'subscriber_id':'%s','amount':'۱۵۰۰','method':'cash','received_at':'2024-03-01T09:"
             "00:00Z'}",
             ali),
    };
    struct request voucher = prepare(station->collector, "/v1/payments", "%s", spellings[0]);
    const struct answer *first =
        assert_header(assert_applied(ask(voucher)), "Idempotent-Replayed", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        voucher.body = spellings[i];
        assert_replay_of(ask(voucher), first);
    }
    assert_replay_of(ask(with_key(voucher, text("\"%s\"", voucher.key))), first);
    assert_replay_of(ask(with_key(voucher, keep(g_ascii_strup(voucher.key, -1), g_free))), first);
    assert_balance(station, ali, "8500.00");
}

static void the_id_in_the_path_is_part_of_the_request(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *one = assert_applied(ask(cash_from(station, ali, 100)))->key;
    const char *other = assert_applied(ask(cash_from(station, ali, 100)))->key;
    struct request reversal =
        prepare(station->manager, text("/v1/payments/%s/reverse", one), "{'reason':'typo'}");
    assert_applied(ask(reversal));

    reversal.path = text("/v1/payments/%s/reverse", other);

    assert_problem(ask(reversal), 409, "IDEMPOTENCY_KEY_REUSED");
}

static void stations_do_not_share_keys(void **state G_GNUC_UNUSED)
{
    const struct station *ours = new_station();
    const struct station *theirs = new_station();
    const char *key =
        assert_applied(post(ours->collector, "/v1/subscribers", "{'name':'Ali'}"))->key;

    const struct answer *answer =
        ask(with_key(prepare(theirs->collector, "/v1/subscribers", "{'name':'Huda'}"), key));

    assert_false(is_replay(assert_applied(answer)));
    assert_field(get(ours->collector, "/v1/subscribers/%s", key), "name", "Ali");
    assert_field(get(theirs->collector, "/v1/subscribers/%s", key), "name", "Huda");
}

static void another_ingress_replays_the_outcome_as_it_was(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *deputy = new_member(station, "manager");
    const char *ali = given_subscriber(station, 1000);
    const struct request requests[] = {
        prepare(deputy, "/v1/tariffs", "{'price_per_kwh':300}"),
        reading_of(station, given_meter(station, ali), 1),
        cash_from(station, ali, 400),
        cash_from(station, ali, 5000),
        cash_from(station, new_key(), 1),
    };
    const int statuses[] = {201, 201, 201, 409, 404};
    const struct answer *firsts[G_N_ELEMENTS(requests)];
    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++)
        firsts[i] = assert_status(ask(requests[i]), statuses[i]);

    assert_applied(ask(cash_from(station, ali, 900)));
    assert_applied(
        post(station->manager, text("/v1/members/%s/edit", deputy->id), "{'role':'collector'}"));
    const struct extra *second = start_extra("ingress", "");

    for (size_t i = 0; i < G_N_ELEMENTS(requests); i++)
        assert_string_equal(
            assert_replay_of(ask(sent_to(requests[i], second->url)), firsts[i])->body,
            firsts[i]->body);
    assert_problem(ask(sent_to(with_key(requests[0], new_key()), second->url)), 403, "FORBIDDEN");
}

static void an_unreadable_receipt_is_never_run_again(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request voucher = cash_from(station, ali, 400);
    assert_applied(ask(voucher));

    sql_unguarded("UPDATE receipts SET answer = '\\xffff' WHERE station = %d AND id = '%s'",
                  station->number, voucher.key);
    const struct extra *second = start_extra("ingress", "");

    assert_problem(ask(sent_to(voucher, second->url)), 409, "IDEMPOTENCY_RECEIPT_UNAVAILABLE");
    assert_int_equal(rows_in(station, "payments"), 1);
    assert_balance(station, ali, "600.00");
}

static void a_retry_storm_costs_one_record(void **state G_GNUC_UNUSED)
{
    enum {
        COPIES = 40
    };
    const struct station *station = new_station();
    struct request voucher = cash_from(station, given_subscriber(station, 1000), 400);
    const struct bookmark *mark = bookmark(commands_topic("payment"));

    const struct answer *at_once = ask_all(copies_of(voucher, COPIES), COPIES, COPIES);
    const struct answer *later = ask_all(copies_of(voucher, COPIES), COPIES, 1);

    assert_int_equal(count_status(at_once, COPIES, 201) + count_status(later, COPIES, 201),
                     2 * COPIES);
    assert_int_equal(records_since(mark, station->id).count, 1);
}

static void an_operation_is_seen_by_its_sender_and_the_managers(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct answer *paid =
        assert_applied(ask(cash_from(station, given_subscriber(station, 1000), 400)));

    const struct answer *seen = look_up(station->collector, paid->key);
    assert_field(seen, "state", "applied");
    assert_field(seen, "operation", "payment.take");
    assert_field(seen, "status", "201");
    assert_true(json_equal(json_at(seen->json, "body"), paid->json));
    assert_true(g_regex_match_simple("^[0-9a-f]{64}$", field(seen, "request_hash"), 0, 0));
    assert_string_equal(look_up(station->manager, paid->key)->body, seen->body);

    const char *unsent = new_key();
    GString *never_sent =
        g_string_new(assert_field(look_up(station->collector, unsent), "state", "pending")->body);
    g_string_replace(never_sent, unsent, paid->key, 0);
    const char *nothing = keep(g_string_free(never_sent, FALSE), g_free);
    assert_string_equal(look_up(new_member(station, "collector"), paid->key)->body, nothing);
    assert_string_equal(look_up(new_station()->manager, paid->key)->body, nothing);
}

static void a_refusal_can_be_looked_up(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct answer *refusal = ask(cash_from(station, given_subscriber(station, 100), 400));

    const struct answer *seen = look_up(station->collector, refusal->key);

    assert_field(seen, "state", "refused");
    assert_field(seen, "status", "409");
    assert_field(seen, "body.code", "PAYMENT_EXCEEDS_BALANCE");
    assert_true(json_equal(json_at(seen->json, "body"), refusal->json));
}

static void an_unknown_outcome_is_not_called_a_failure(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request voucher = cash_from(station, ali, 400);
    PGconn *busy = hold_station(station);

    const struct answer *answer = ask(with_header(voucher, "Prefer: wait=1"));

    assert_problem(answer, 409, "OPERATION_IN_PROGRESS");
    assert_header(answer, "Location", text("/v1/operations/%s", voucher.key));
    assert_non_null(header(answer, "Retry-After"));
    assert_field(look_up(station->collector, voucher.key), "state", "pending");

    let_go(busy);
    assert_applied(ask(voucher));
    assert_balance(station, ali, "600.00");
}

static void only_a_client_that_asks_gets_202(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *preferences[] = {"Prefer: respond-async", "prefer: tea=green, RESPOND-ASYNC",
                                 "Prefer: wait=\"1\", respond-async"};
    const char *location = NULL;
    PGconn *busy = hold_station(station);

    for (size_t i = 0; i < G_N_ELEMENTS(preferences); i++) {
        const struct answer *answer =
            ask(with_header(cash_from(station, ali, 100), preferences[i]));
        location = text("/v1/operations/%s", answer->key);
        assert_header(assert_status(answer, 202), "Location", location);
        assert_field(answer, "action", "query");
    }

    let_go(busy);
    eventually(g_strcmp0(field(get(station->collector, "%s", location), "state"), "applied") == 0);
    assert_balance(station, ali, "700.00");
}

static void respond_async_with_a_wait_prefers_the_outcome(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct request voucher = cash_from(station, given_subscriber(station, 1000), 400);
    PGconn *busy = hold_station(station);

    struct flight *flight =
        launch(with_header(with_header(voucher, "Prefer: respond-async"), "Prefer: wait=30"));
    await_blocked("sanad-payment", busy);
    let_go(busy);

    assert_applied(land(flight));
}

static void a_phone_that_hangs_up_is_charged_once(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request voucher = cash_from(station, ali, 400);
    PGconn *busy = hold_station(station);

    struct raw *phone = raw_connect(api_port());
    raw_send(phone, "%sContent-Length: %zu\r\n\r\n%s", raw_head(voucher), strlen(voucher.body),
             voucher.body);
    await_blocked("sanad-payment", busy);
    raw_close(phone);
    let_go(busy);

    assert_string_equal(await_outcome(station, voucher.key), "201|");
    assert_applied(ask(voucher));
    assert_balance(station, ali, "600.00");
}

STORIES(STORY(spelling_does_not_change_a_request), STORY(the_id_in_the_path_is_part_of_the_request),
        STORY(stations_do_not_share_keys), STORY(another_ingress_replays_the_outcome_as_it_was),
        STORY(an_unreadable_receipt_is_never_run_again), STORY(a_retry_storm_costs_one_record),
        STORY(an_operation_is_seen_by_its_sender_and_the_managers),
        STORY(a_refusal_can_be_looked_up), STORY(an_unknown_outcome_is_not_called_a_failure),
        STORY(only_a_client_that_asks_gets_202),
        STORY(respond_async_with_a_wait_prefers_the_outcome),
        STORY(a_phone_that_hangs_up_is_charged_once))
