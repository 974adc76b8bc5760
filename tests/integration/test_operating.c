/* What an operator relies on in every program: probes, metrics, logs, settings and migrations. */
#include "support/harness.h"

#include <signal.h>

static const char *const services[] = {"ingress", "billing", "payment", "sms", "webhook"};

static void every_service_answers_its_probes(void **state G_GNUC_UNUSED)
{
    const char *sample = "^(# (HELP|TYPE) .+|[a-z_]+(\\{([a-z_]+=\"[^\"]*\",?)+\\})? [-+.e0-9]+)$";
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++) {
        assert_status(admin_get(services[i], "/healthz"), 200);
        assert_status(admin_get(services[i], "/readyz"), 200);
        assert_status(admin_get(services[i], "/v1/subscribers"), 404);

        const struct answer *metrics = assert_status(admin_get(services[i], "/metrics"), 200);
        assert_contains(header(metrics, "Content-Type"), "text/plain");
        assert_contains(metrics->body, "# TYPE sanad_");
        for (char **line = lines_of(metrics->body); *line != NULL; line++)
            assert_that(g_regex_match_simple(sample, *line, 0, 0), "not Prometheus text: %s",
                        *line);
    }
}

static void metrics_count_refusals_by_code(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 100);
    const char *series =
        "sanad_http_responses_total{status=\"409\",code=\"PAYMENT_EXCEEDS_BALANCE\"";
    double before = metric("ingress", series);

    assert_status(ask(cash_from(station, ali, 200)), 409);
    assert_status(ask(cash_from(station, ali, 300)), 409);

    eventually(metric("ingress", series) == before + 2);
}

static void assert_json_lines(const char *log)
{
    for (char **line = lines_of(log); *line != NULL; line++) {
        struct answer entry = {0};
        answer_set_body(&entry, *line);
        assert_that(field(&entry, "time") != NULL && field(&entry, "level") != NULL,
                    "not a JSON log line: %s", *line);
    }
}

static void logs_are_json_and_carry_the_key_but_no_secret(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member stranger = {.token = text("stranger-%s", new_key())};
    const char *ali = given_subscriber(station, 1000);
    const char *payment = assert_applied(ask(cash_from(station, ali, 400)))->key;
    assert_status(post(&stranger, "/v1/subscribers", "{'name':'Huda'}"), 401);
    assert_status(get(station->manager, "/v1/\"odd\\path%%0a\xff"), 404);
    g_autoptr(GUri) worker = g_uri_parse(database_url("worker"), G_URI_FLAGS_HAS_PASSWORD, NULL);
    const char *secrets[] = {station->manager->token, station->collector->token, stranger.token,
                             g_uri_get_password(worker)};

    eventually(strstr(log_of("billing"), ali) != NULL);
    eventually(strstr(log_of("payment"), payment) != NULL);
    eventually(strstr(log_of("ingress"), payment) != NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(services); i++) {
        const char *log = log_of(services[i]);
        assert_json_lines(log);
        for (size_t j = 0; j < G_N_ELEMENTS(secrets); j++)
            assert_that(strstr(log, secrets[j]) == NULL, "%s logged a secret", services[i]);
    }
}

static void a_token_reaches_kafka_only_as_a_hash(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark(commands_topic("billing"));
    const char *token = text("new-phone-%s", new_key());

    assert_applied(post(station->collector, "/v1/devices", "{'token':'%s'}", token));

    const struct record *record = await_records(mark, station->id, 1).at;
    assert_null(memmem(record->value, record->size, token, strlen(token)));
    assert_null(memmem(record->value, record->size, station->collector->token,
                       strlen(station->collector->token)));
    assert_true(sql_finds("SELECT FROM devices WHERE token_hash = sha256('%s')", token));
}

static void the_relays_exit_cleanly_on_sigterm(void **state G_GNUC_UNUSED)
{
    const struct extra *relays[] = {start_extra("sms", ""), start_extra("webhook", "")};

    for (size_t i = 0; i < G_N_ELEMENTS(relays); i++) {
        send_signal(relays[i]->name, SIGTERM);
        assert_int_equal(exit_status_of(relays[i]), 0);
    }
}

static void assert_gives_up(const struct extra *extra, const char *reason)
{
    assert_in_range(exit_status_of(extra), 1, 127);
    assert_contains(log_of(extra->name), reason);
}

static void a_bad_setting_is_named(void **state G_GNUC_UNUSED)
{
    assert_gives_up(spawn_extra("payment", "SANAD_BATCH_SIZE=0"), "SANAD_BATCH_SIZE");
    assert_gives_up(spawn_extra("ingress", "SANAD_MAX_PENDING=many"), "SANAD_MAX_PENDING");
    assert_gives_up(spawn_extra("sms", "-u SANAD_KAFKA_BROKERS"), "SANAD_KAFKA_BROKERS");
}

static void a_worker_refuses_a_role_that_would_see_no_station(void **state G_GNUC_UNUSED)
{
    assert_gives_up(
        spawn_extra("billing", text("SANAD_DATABASE_URL='%s'", database_url("ingress"))),
        "sanad_worker");
}

static void a_service_refuses_a_schema_that_is_too_old(void **state G_GNUC_UNUSED)
{
    /* The same server and role; a later dbname overrides the one in the path. */
    const char *owner = database_url("owner");
    const char *old = text("%s%cdbname=outdated", owner, strchr(owner, '?') != NULL ? '&' : '?');
    sql_afterwards("DROP DATABASE IF EXISTS outdated WITH (FORCE)");
    sql("CREATE DATABASE outdated");
    run_ok("env SANAD_DATABASE_URL='%s' sanad migrate", old);
    PGconn *session = keep(PQconnectdb(old), (GDestroyNotify)PQfinish);
    sql_in(session, "DELETE FROM schema_migrations WHERE version = (SELECT max(version) FROM "
                    "schema_migrations)");

    for (size_t i = 0; i < G_N_ELEMENTS(services); i++)
        assert_gives_up(spawn_extra(services[i], text("SANAD_DATABASE_URL='%s'", old)),
                        "sanad migrate");
}

static void migrating_again_changes_nothing(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *before = sql("SELECT xmin, * FROM schema_migrations ORDER BY version");

    run_ok("sanad migrate");

    assert_sql(before, "SELECT xmin, * FROM schema_migrations ORDER BY version");
    assert_applied(ask(cash_from(station, ali, 400)));
}

static void the_command_line_explains_itself(void **state G_GNUC_UNUSED)
{
    assert_contains(run_ok("sanad --version"), SANAD_VERSION);
    assert_contains(run_ok("sanad --help"), "station create");

    const struct output *unknown = run("sanad frobnicate");
    assert_int_not_equal(unknown->status, 0);
    assert_contains(unknown->err, "--help");

    const struct output *nowhere =
        run("sanad station create --name N --currency YER --timezone Asia/Atlantis --country YE");
    assert_int_not_equal(nowhere->status, 0);
    assert_contains(nowhere->err, "Asia/Atlantis");
}

STORIES(STORY(a_worker_refuses_a_role_that_would_see_no_station),
        STORY(every_service_answers_its_probes), STORY(metrics_count_refusals_by_code),
        STORY(logs_are_json_and_carry_the_key_but_no_secret),
        STORY(a_token_reaches_kafka_only_as_a_hash), STORY(the_relays_exit_cleanly_on_sigterm),
        STORY(a_bad_setting_is_named), STORY(a_service_refuses_a_schema_that_is_too_old),
        STORY(migrating_again_changes_nothing), STORY(the_command_line_explains_itself))
