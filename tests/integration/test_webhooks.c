/* Webhooks, delivered to a listener on loopback. */
#include "support/certificates.h"
#include "support/harness.h"
#include "support/receiver.h"

#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#define SECRET "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
#define SECOND_SECRET "whsec_c2Vjb25kIHNlY29uZCBzZWNvbmQgc2Vjb25k"
#define THIRD_SECRET "whsec_dGhpcmQgdGhpcmQgdGhpcmQgdGhpcmQgdGhpcmQg"

static const struct answer *try_webhook(const struct member *as, const char *url,
                                        const char *secret, const char *event_types)
{
    return post(as, "/v1/webhooks", "{'url':'%s','signing_secret':'%s','event_types':'%s'}", url,
                secret, event_types);
}

static const struct answer *command(const struct station *station, const char *webhook,
                                    const char *verb, const char *body)
{
    return post(station->manager, text("/v1/webhooks/%s/%s", webhook, verb), "%s", body);
}

/* So that it does not go on to call a later story's listener. */
static void disable_webhooks(void *station)
{
    sql("UPDATE webhooks SET state = 'disabled' WHERE station = %d AND state = 'enabled'",
        ((const struct station *)station)->number);
}

static const char *given_webhook(const struct station *station, const char *url, const char *types)
{
    keep((void *)station, disable_webhooks);
    return assert_applied(try_webhook(station->manager, url, SECRET, types))->key;
}

static const char *pay(const struct station *station, int amount)
{
    return assert_applied(ask(cash_from(station, given_subscriber(station, 1000), amount)))->key;
}

static const struct received *await_delivery(struct receiver *receiver, const char *path,
                                             size_t nth)
{
    eventually(count_received(receiver, path) >= nth);
    return received_at(receiver, path)[nth - 1];
}

static const char *body_field(const struct received *delivery, const char *path)
{
    struct answer *parsed = keep_new(struct answer, 1);
    answer_set_body(parsed, delivery->body);
    return field(parsed, path);
}

static const struct answer *attempts_of(const struct station *station, const char *webhook)
{
    return assert_status(get(station->manager, "/v1/webhooks/%s/attempts", webhook), 200);
}

static const struct answer *await_attempts(const struct station *station, const char *webhook,
                                           size_t count)
{
    eventually(json_array_size(json_at(attempts_of(station, webhook)->json, "items")) >= count);
    return attempts_of(station, webhook);
}

static bool shows(const struct station *station, const char *webhook, const char *name,
                  const char *value)
{
    return g_strcmp0(field(get(station->manager, "/v1/webhooks/%s", webhook), name), value) == 0;
}

/* In the place of waiting. */
static void make_retries_due(const char *webhook)
{
    sql("UPDATE webhook_cursors SET paused_until = now() WHERE webhook_id = '%s';"
        "UPDATE webhook_retries SET due_at = now() WHERE webhook_id = '%s'",
        webhook, webhook);
}

static bool verifies(const struct received *delivery, const char *secret)
{
    const struct output *output =
        run("'%s/python' '%s/tests/checkers/verify_webhook.py' %s %s %s '%s' '%s'",
            from_environment("SANAD_CHECKERS"), SANAD_SOURCE_DIR, secret, delivery->id,
            delivery->timestamp, delivery->signature, delivery->body);
    if (output->status != 0)
        assert_contains(output->err, "No matching signature");
    return output->status == 0;
}

/* With the default settings. */

static void a_bad_endpoint_is_refused_and_its_secret_is_never_shown(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    const struct bookmark *commands = bookmark("sanad.commands.billing");
    const char *url = text("https://localhost:%d/", receiver_port());
    assert_problem(try_webhook(manager, "localhost", SECRET, "*"), 422, "WEBHOOK_URL_INVALID");
    assert_problem(try_webhook(manager, url, SECRET, "payment.recieved"), 422,
                   "EVENT_TYPE_UNKNOWN");
    const char *unstored = assert_problem(try_webhook(manager, url, "whsec_c2hvcnQ=", "*"), 422,
                                          "WEBHOOK_SECRET_INVALID")
                               ->key;
    assert_field(get(manager, "/v1/operations/%s", unstored), "state", "pending");
    assert_problem(try_webhook(station->collector, url, SECRET, "*"), 403, "FORBIDDEN");
    assert_problem(try_webhook(manager, text("http://localhost:%d/", receiver_port()), SECRET, "*"),
                   422, "WEBHOOK_URL_NOT_ALLOWED");
    assert_problem(
        try_webhook(manager, text("https://127.0.0.1:%d/", receiver_port()), SECRET, "*"), 422,
        "WEBHOOK_URL_NOT_ALLOWED");
    const char *webhook = given_webhook(station, url, "period.closed");

    const char *telltale = &SECRET[strlen("whsec_")];
    struct records records = await_records(commands, station->id, 1);
    for (size_t i = 0; i < records.count; i++)
        assert_null(memmem(records.at[i].value, records.at[i].size, telltale, strlen(telltale)));
    const char *elsewhere[] = {
        get(manager, "/v1/review")->body,
        get(manager, "/v1/webhooks")->body,
        get(manager, "/v1/operations/%s", webhook)->body,
        log_of("ingress"),
        log_of("billing"),
        sql("SELECT encode(secret, 'escape') FROM webhooks WHERE id = '%s'", webhook)};
    for (size_t i = 0; i < G_N_ELEMENTS(elsewhere); i++)
        assert_null(strstr(elsewhere[i], telltale));
    assert_problem(get(new_station()->manager, "/v1/webhooks/%s/attempts", webhook), 404,
                   "WEBHOOK_NOT_FOUND");

    for (int count = 1; count < 20; count++)
        given_webhook(station, url, "period.closed");
    assert_problem(try_webhook(manager, url, SECRET, "*"), 409, "TOO_MANY_WEBHOOKS");
    assert_applied(command(station, webhook, "remove", "{}"));
    assert_problem(command(station, webhook, "enable", "{}"), 404, "WEBHOOK_NOT_FOUND");
    given_webhook(station, url, "period.closed");
    assert_books_sound(station);
}

static void close_socket(void *descriptor)
{
    close(GPOINTER_TO_INT(descriptor));
}

static void a_name_that_leads_to_loopback_is_never_connected_to(void **state G_GNUC_UNUSED)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    keep(GINT_TO_POINTER(listener), close_socket);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)receiver_port()),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(listener, 1), 0);
    const struct station *station = new_station();
    const char *webhook =
        given_webhook(station, text("https://localhost:%d/", receiver_port()), "payment.*");

    pay(station, 10);

    assert_field(await_attempts(station, webhook, 1), "items.0.delivered", "false");
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
}

static void a_key_that_reached_only_the_ingress_refuses_nothing(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct extra *ahead = start_extra(
        "ingress",
        "SANAD_SECRET_KEYS_FILE= SANAD_SECRET_KEYS=MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY=");
    struct request add =
        prepare(station->manager, "/v1/webhooks",
                "{'url':'https://localhost:%d/','signing_secret':'%s'}", receiver_port(), SECRET);
    add.server = ahead->url;
    keep((void *)station, disable_webhooks);

    const char *webhook = assert_applied(ask(add))->key;

    pay(station, 1);
    eventually(sql_finds(
        "SELECT FROM webhook_cursors WHERE webhook_id = '%s' AND paused_until > now()", webhook));
    assert_field(attempts_of(station, webhook), "items", "[]");
    assert_true(metric("webhook", "sanad_secrets_unopened_total") >= 1);
}

static void given_attempts(const struct station *station, const char *webhook, int count,
                           int days_ago)
{
    sql("INSERT INTO webhook_attempts (station, webhook_id, event, attempt, attempted_at, "
        "duration_ms)"
        " SELECT %d, '%s', 1, 1, now() - interval '%d days', 1 FROM generate_series(1, %d)",
        station->number, webhook, days_ago, count);
}

static void old_attempts_and_a_removed_endpoints_rows_are_swept(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *url = text("https://localhost:%d/", receiver_port());
    const char *idle = given_webhook(station, url, "period.closed");
    const char *removed = given_webhook(station, url, "period.closed");
    stop("webhook");
    given_attempts(station, idle, 6000, 31);
    given_attempts(station, idle, 3, 29);
    given_attempts(station, removed, 6000, 0);
    sql("INSERT INTO webhook_retries (station, webhook_id, event, attempts, due_at)"
        " SELECT station, id, 1, 1, 'infinity' FROM webhooks WHERE station = %d",
        station->number);

    assert_applied(command(station, removed, "remove", "{}"));
    assert_int_equal(rows_in(station, "webhook_attempts"),
                     12003); /* none under the station's lock */
    assert_problem(get(station->manager, "/v1/webhooks/%s/attempts", removed), 404,
                   "WEBHOOK_NOT_FOUND");
    start("webhook");

    eventually(rows_in(station, "webhook_attempts") == 3);
    assert_int_equal(json_array_size(json_at(attempts_of(station, idle)->json, "items")), 3);
    assert_sql(idle, "SELECT webhook_id FROM webhook_retries WHERE station = %d", station->number);
}

/* With loopback trusted. */

static void the_reference_library_verifies_deliveries_through_a_rotation(void **state G_GNUC_UNUSED)
{
    struct receiver *receiver = new_receiver();
    const struct station *station = new_station();
    pay(station, 1);
    const char *webhook = given_webhook(station, receiver_url("/erp"), "payment.*, period.closed");
    const char *payment = pay(station, 250);

    const struct received *first = await_delivery(receiver, "/erp", 1);
    assert_true(verifies(first, SECRET));
    assert_false(verifies(first, SECOND_SECRET));
    assert_string_equal(body_field(first, "type"), "payment.received");
    assert_string_equal(body_field(first, "data.subject_id"), payment);
    assert_string_equal(body_field(first, "data.amount"), "250.00");
    assert_string_equal(first->id, text("%s:%s", station->id, body_field(first, "data.number")));

    assert_applied(command(station, webhook, "rotate", "{'signing_secret':'" SECOND_SECRET "'}"));
    pay(station, 2);
    const struct received *second = await_delivery(receiver, "/erp", 2);
    assert_true(verifies(second, SECRET) && verifies(second, SECOND_SECRET));

    assert_applied(command(station, webhook, "rotate",
                           "{'signing_secret':'" THIRD_SECRET "','overlap_hours':0}"));
    pay(station, 3);
    const struct received *third = await_delivery(receiver, "/erp", 3);
    assert_true(verifies(third, THIRD_SECRET) && !verifies(third, SECOND_SECRET));
}

static void https_delivers_only_to_the_name_on_the_certificate(void **state G_GNUC_UNUSED)
{
    struct receiver *receiver = new_tls_receiver("server");
    const struct station *station = new_station();
    const char *named =
        given_webhook(station, https_url("127.0.0.1", receiver_port()), "payment.*");
    const char *other =
        given_webhook(station, https_url("localhost", receiver_port()), "payment.*");

    const char *payment = pay(station, 250);

    assert_field(await_attempts(station, named, 1), "items.0.delivered", "true");
    assert_contains(field(await_attempts(station, other, 1), "items.0.error"), "host name");
    assert_int_equal(count_received(receiver, "/"), 1);
    assert_string_equal(body_field(await_delivery(receiver, "/", 1), "data.subject_id"), payment);
    assert_true(verifies(await_delivery(receiver, "/", 1), SECRET));
}

static void https_delivers_nothing_under_an_unknown_authority(void **state G_GNUC_UNUSED)
{
    struct receiver *receiver = new_tls_receiver("impostor");
    const struct station *station = new_station();
    const char *webhook = given_webhook(station, https_url("127.0.0.1", receiver_port()), "*");

    pay(station, 250);

    assert_contains(field(await_attempts(station, webhook, 1), "items.0.error"), "local issuer");
    assert_int_equal(count_received(receiver, "/"), 0);
}

static void
a_failed_delivery_comes_again_unchanged_until_the_attempts_run_out(void **state G_GNUC_UNUSED)
{
    struct receiver *receiver = new_receiver();
    const struct station *station = new_station();
    const char *webhook = given_webhook(station, receiver_url("/erp"), "payment.received");
    answer_with(receiver, "/erp", 429, "Retry-After: 1000");
    const char *payment = pay(station, 10);
    const struct received *first = await_delivery(receiver, "/erp", 1);
    assert_field(await_attempts(station, webhook, 1), "items.0.status", "429");
    assert_sql("t",
               "SELECT least(due_at, paused_until) > now() + '900 s' FROM webhook_retries"
               " JOIN webhook_cursors USING (webhook_id) WHERE webhook_id = '%s'",
               webhook);
    assert_applied(
        post(station->manager, text("/v1/payments/%s/reverse", payment), "{'reason':'x'}"));

    answer_with(receiver, "/erp", 307, text("Location: %s", receiver_url("/elsewhere")));
    for (size_t attempt = 2; attempt <= 10; attempt++) {
        make_retries_due(webhook);
        assert_field(await_attempts(station, webhook, attempt), "items.0.attempt",
                     text("%zu", attempt));
        assert_string_equal(await_delivery(receiver, "/erp", attempt)->id, first->id);
        assert_string_equal(await_delivery(receiver, "/erp", attempt)->body, first->body);
    }
    assert_field(attempts_of(station, webhook), "items.0.retry_at", "null");
    assert_true(shows(station, webhook, "retries", "0"));
    assert_int_equal(count_received(receiver, "/elsewhere"), 0);

    answer_with(receiver, "/erp", 204, NULL);
    assert_problem(command(station, webhook, "replay", "{'from_event':999}"), 404,
                   "EVENT_NOT_FOUND");
    assert_applied(command(station, webhook, "replay", "{'from_event':1,'through_event':999}"));
    assert_string_equal(await_delivery(receiver, "/erp", 11)->body, first->body);
    assert_field(await_attempts(station, webhook, 11), "items.0.delivered", "true");
    assert_true(shows(station, webhook, "failing_since", "null"));
    assert_true(shows(station, webhook, "retries", "0"));
}

static void a_disabled_endpoint_catches_up_when_it_is_enabled(void **state G_GNUC_UNUSED)
{
    struct receiver *receiver = new_receiver();
    const struct station *station = new_station();
    const char *gone = given_webhook(station, receiver_url("/gone"), "payment.*");
    const char *broken = given_webhook(station, receiver_url("/broken"), "payment.*");
    const char *paused = given_webhook(station, receiver_url("/paused"), "payment.*");
    given_webhook(station, receiver_url("/well"), "payment.*");
    answer_with(receiver, "/gone", 410, NULL);
    answer_with(receiver, "/broken", 500, NULL);
    assert_applied(command(station, paused, "disable", "{}"));
    pay(station, 1);
    await_attempts(station, broken, 1);
    assert_true(shows(station, broken, "enabled", "true"));
    sql("UPDATE webhook_cursors SET failing_since = now() - interval '73 hours'"
        " WHERE webhook_id = '%s'",
        broken);
    make_retries_due(broken);
    eventually(shows(station, gone, "disabled_by", "gone"));
    eventually(shows(station, broken, "disabled_by", "failing"));

    const char *missed = pay(station, 2);
    await_delivery(receiver, "/well", 2);
    assert_int_equal(count_received(receiver, "/gone"), 1);
    assert_int_equal(count_received(receiver, "/paused"), 0);

    assert_applied(command(station, gone, "edit", text("{'url':'%s'}", receiver_url("/moved"))));
    assert_applied(command(station, gone, "enable", "{}"));
    assert_applied(command(station, paused, "enable", "{}"));
    make_retries_due(gone);
    await_delivery(receiver, "/paused", 2);
    assert_contains(text("%s%s", await_delivery(receiver, "/moved", 2)->body,
                         await_delivery(receiver, "/moved", 1)->body),
                    missed);
}

static void a_silent_endpoint_delays_no_other(void **state G_GNUC_UNUSED)
{
    struct receiver *receiver = new_receiver();
    const struct station *station = new_station();
    const char *silent = given_webhook(station, receiver_url("/silent"), "payment.*");
    given_webhook(station, receiver_url("/prompt"), "payment.*");
    answer_with(receiver, "/silent", NEVER_ANSWER, NULL);
    const char *ali = given_subscriber(station, 100);
    assert_applied(ask(cash_from(station, ali, 1)));
    await_delivery(receiver, "/silent", 1);

    assert_applied(ask(cash_from(station, ali, 2)));

    await_delivery(receiver, "/prompt", 2);
    assert_field(attempts_of(station, silent), "items", "[]"); /* its first call is still out */
}

static void a_transaction_that_rolls_back_sends_nothing(void **state G_GNUC_UNUSED)
{
    struct receiver *receiver = new_receiver();
    const struct station *station = new_station();
    const struct bookmark *texts = bookmark("sanad.notifications.sms");
    given_webhook(station, receiver_url("/erp"), "payment.*");
    const char *ali = given_subscriber(station, 100);
    /* It fires at COMMIT, when the event and the SMS have been written. */
    sql_afterwards("DROP FUNCTION IF EXISTS fail_at_commit CASCADE");
    sql("CREATE FUNCTION fail_at_commit() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN RAISE data_exception; END';"
        "CREATE CONSTRAINT TRIGGER fail_at_commit AFTER INSERT ON events INITIALLY DEFERRED FOR "
        "EACH "
        "ROW"
        " WHEN (NEW.station = %d AND NEW.amount = 1300) EXECUTE FUNCTION fail_at_commit()",
        station->number);

    const char *undone =
        assert_problem(ask(cash_from(station, ali, 13)), 422, "COMMAND_FAILED")->key;
    const char *kept = assert_applied(ask(cash_from(station, ali, 14)))->key;

    assert_contains(await_delivery(receiver, "/erp", 1)->body, kept);
    await_records(texts, kept, 1);
    assert_int_equal(count_received(receiver, "/erp"), 1);
    assert_int_equal(records_since(texts, undone).count, 0);
}

static void
with_two_deliverers_and_concurrent_commits_every_event_arrives(void **state G_GNUC_UNUSED)
{
    enum {
        STATIONS = 3,
        WRITES = 1800
    };
    struct receiver *receiver = new_receiver();
    start_extra("webhook", "");
    const struct station *stations[STATIONS];
    const char *payers[STATIONS];
    for (size_t i = 0; i < STATIONS; i++) {
        stations[i] = new_station();
        payers[i] = given_subscriber(stations[i], WRITES);
        given_webhook(stations[i], receiver_url("/erp"), "*");
    }
    struct request *writes = keep_new(struct request, WRITES);
    for (size_t i = 0; i < WRITES; i++) {
        const struct station *station = stations[i % STATIONS];
        writes[i] = i % 2 == 0 ? cash_from(station, payers[i % STATIONS], 1)
                               : prepare(station->collector, "/v1/subscribers", "{'name':'Huda'}");
    }

    assert_int_equal(count_status(ask_all(writes, WRITES, 32), WRITES, 201), WRITES);

    await_delivery(receiver, "/erp", WRITES);
    GHashTable *subjects =
        keep(g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    for (const struct received *const *each = received_at(receiver, "/erp"); *each != NULL; each++)
        assert_true(g_hash_table_add(subjects, (void *)body_field(*each, "data.subject_id")));
    for (size_t i = 0; i < WRITES; i++)
        assert_true(g_hash_table_contains(subjects, writes[i].key));
}

/* The stations' events are leased, loaded and recorded together. */
static void assert_only_its_own_webhook_waits(const char *damaged_table)
{
    new_receiver();
    const struct station *stations[] = {new_station(), new_station(), new_station()};
    const char *webhooks[G_N_ELEMENTS(stations)];
    stop("webhook");
    for (size_t i = 0; i < G_N_ELEMENTS(stations); i++) {
        webhooks[i] = given_webhook(stations[i], receiver_url(text("/%zu", i)), "payment.*");
        pay(stations[i], 1);
    }
    corrupt_rows(damaged_table, text("station = %d", stations[1]->number));

    start("webhook");

    assert_field(await_attempts(stations[0], webhooks[0], 1), "items.0.delivered", "true");
    assert_field(await_attempts(stations[2], webhooks[2], 1), "items.0.delivered", "true");
    assert_sql("0", "SELECT count(*) FROM webhook_attempts WHERE webhook_id = '%s'", webhooks[1]);
    mend_rows();
    sql("UPDATE webhook_cursors SET leased_until = now() WHERE webhook_id = '%s'", webhooks[1]);
    assert_field(await_attempts(stations[1], webhooks[1], 1), "items.0.delivered", "true");
}

static void a_corrupt_endpoint_stops_no_other_stations_webhooks(void **state G_GNUC_UNUSED)
{
    assert_only_its_own_webhook_waits("webhooks");
}

static void a_corrupt_payment_stops_no_other_stations_webhooks(void **state G_GNUC_UNUSED)
{
    assert_only_its_own_webhook_waits("payments");
}

static void a_corrupt_attempt_stops_no_other_stations_webhooks(void **state G_GNUC_UNUSED)
{
    assert_only_its_own_webhook_waits("webhook_attempts");
}

static int restart_trusting(const char *networks, void **state)
{
    g_setenv("SANAD_WEBHOOK_TRUSTED_NETWORKS", networks, TRUE);
    restart("billing");
    restart("webhook");
    return story_end(state);
}

static int trust_loopback(void **state)
{
    g_setenv("SANAD_TLS_CA", certificate("authority"), TRUE);
    return restart_trusting("127.0.0.1", state);
}

static int trust_nothing(void **state)
{
    g_unsetenv("SANAD_TLS_CA");
    return restart_trusting("", state);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest guarded[] = {
        STORY(a_bad_endpoint_is_refused_and_its_secret_is_never_shown),
        STORY(a_name_that_leads_to_loopback_is_never_connected_to),
        STORY(a_key_that_reached_only_the_ingress_refuses_nothing),
        STORY(old_attempts_and_a_removed_endpoints_rows_are_swept),
    };
    const struct CMUnitTest trusting[] = {
        STORY(the_reference_library_verifies_deliveries_through_a_rotation),
        STORY(https_delivers_only_to_the_name_on_the_certificate),
        STORY(https_delivers_nothing_under_an_unknown_authority),
        STORY(a_failed_delivery_comes_again_unchanged_until_the_attempts_run_out),
        STORY(a_disabled_endpoint_catches_up_when_it_is_enabled),
        STORY(a_silent_endpoint_delays_no_other),
        STORY(a_corrupt_endpoint_stops_no_other_stations_webhooks),
        STORY(a_corrupt_payment_stops_no_other_stations_webhooks),
        STORY(a_corrupt_attempt_stops_no_other_stations_webhooks),
        STORY(a_transaction_that_rolls_back_sends_nothing),
        STORY(with_two_deliverers_and_concurrent_commits_every_event_arrives),
    };
    stories_begin(argc > 1 ? argv[1] : NULL);
    int failures = cmocka_run_group_tests(guarded, NULL, NULL);
    return failures + cmocka_run_group_tests(trusting, trust_loopback, trust_nothing);
}
