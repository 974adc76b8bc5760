/* What an operator relies on in every program: probes, metrics, logs, settings and migrations. */
#include "support/harness.h"

#include "base/secrets.h"
#include "base/settings.h"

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

static void a_migration_does_not_queue_for_a_table(void **state G_GNUC_UNUSED)
{
    PGconn *holder = hold("LOCK schema_migrations");
    const struct output *output = run("sanad migrate");
    let_go(holder);

    assert_int_not_equal(output->status, 0);
    assert_contains(output->err, "lock timeout");
}

static void the_command_line_explains_itself(void **state G_GNUC_UNUSED)
{
    assert_contains(run_ok("sanad --version"), SANAD_VERSION);
    assert_contains(run_ok("sanad --help"), "station create");

    const struct output *unknown = run("sanad frobnicate");
    assert_int_equal(unknown->status, 2);
    assert_string_equal(unknown->err,
                        "sanad: there is no command `frobnicate`; see `sanad --help`\n");

    const char *devices = run_ok("sanad device --help");
    assert_contains(devices, "device revoke");
    assert_null(strstr(devices, "station create"));
    const struct output *mistyped = run("sanad device revok");
    assert_int_equal(mistyped->status, 2);
    assert_string_equal(mistyped->err,
                        text("sanad: there is no command `device revok`\n\n%s", devices));

    const struct output *nowhere =
        run("sanad station create --name N --currency YER --timezone Asia/Atlantis --country YE");
    assert_int_not_equal(nowhere->status, 0);
    assert_contains(nowhere->err, "Asia/Atlantis");
}

static void the_local_stacks_env_puts_its_commands_on_the_path(void **state G_GNUC_UNUSED)
{
    assert_contains(run_ok("env PATH=/usr/bin:/bin bash -c '. \"$0\" && sanad --version && "
                           "sanad-local status' '%s'",
                           stack_path("env")),
                    "ingress");
}

static void break_enrolment_for(const char *member_name)
{
    sql_afterwards("DROP SCHEMA IF EXISTS fault CASCADE");
    sql("CREATE SCHEMA fault;"
        "CREATE FUNCTION fault.strike() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
        "    IF EXISTS (SELECT FROM members WHERE id = NEW.member_id AND name = '%s') THEN"
        "        RAISE 'a planted fault'; END IF; RETURN NEW; END $$;"
        "CREATE TRIGGER fault BEFORE INSERT ON devices FOR EACH ROW EXECUTE FUNCTION "
        "fault.strike()",
        member_name);
}

static void a_command_that_fails_midway_leaves_nothing_behind(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *name = new_key();
    break_enrolment_for(name);

    const struct output *outputs[] = {
        run("sanad station create --name %s --manager %s --currency YER --timezone Asia/Aden"
            " --country YE",
            name, name),
        run("sanad member add --station %s --name %s --role collector", station->id, name)};

    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        assert_int_equal(outputs[i]->status, 1);
        assert_contains(outputs[i]->err, "nothing was stored; cause: a planted fault");
    }
    assert_false(sql_finds("SELECT FROM stations WHERE name = '%s'", name));
    assert_false(sql_finds("SELECT FROM members WHERE name = '%s'", name));
}

#define NEW_KEY "bmV3LWtleS1uZXcta2V5LW5ldy1rZXktbmV3LWtleSE="
#define SIGNING_SECRET "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="

static const struct output *reseal(const struct station *station, const char *keys,
                                   const char *more)
{
    return run("env -u SANAD_SECRET_KEYS_FILE SANAD_SECRET_KEYS=%s sanad reseal --station %s %s",
               keys, station->id, more);
}

static void hold_only_the_new_key(void)
{
    const char *stacks_keys = text("%s", from_environment("SANAD_SECRET_KEYS_FILE"));
    g_unsetenv("SANAD_SECRET_KEYS_FILE");
    g_setenv("SANAD_SECRET_KEYS", NEW_KEY, TRUE);
    settings_load();
    g_unsetenv("SANAD_SECRET_KEYS");
    g_setenv("SANAD_SECRET_KEYS_FILE", stacks_keys, TRUE);
}

static const char *opened(const struct station *station, const char *table, const char *column)
{
    struct id id;
    assert_true(id_parse(station->id, strlen(station->id), &id));
    ProtobufCBinaryData sealed = {0};
    sealed.data = keep(g_base64_decode(sql("SELECT encode(%s, 'base64') FROM %s WHERE station = %d",
                                           column, table, station->number),
                                       &sealed.len),
                       g_free);
    return secret_open(keep(arena_new(256), (GDestroyNotify)arena_unref), id, sealed);
}

static void resealing_lets_the_old_key_be_dropped(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *old_key = g_strchomp(file_text(from_environment("SANAD_SECRET_KEYS_FILE")));
    const char *both = text(NEW_KEY ",%s", old_key);
    assert_applied(
        post(station->manager, "/v1/provider-accounts",
             "{'provider':'stripe','secret_key':'sk_test_1','notice_secret':'whsec_1'}"));
    assert_applied(post(station->manager, "/v1/webhooks",
                        "{'url':'https://erp.example','event_types':'period.closed',"
                        "'signing_secret':'" SIGNING_SECRET "'}"));
    const struct output *too_soon = reseal(station, NEW_KEY, "");
    assert_int_equal(too_soon->status, 1);
    assert_contains(too_soon->err, "provider_accounts.secret_key");
    assert_int_equal(reseal(station, both, "--dry-run")->status, 0);
    assert_int_equal(reseal(station, NEW_KEY, "--dry-run")->status, 1);

    assert_contains(reseal(station, both, "")->out, "resealed: 3.");

    hold_only_the_new_key();
    assert_string_equal(opened(station, "provider_accounts", "secret_key"), "sk_test_1");
    assert_string_equal(opened(station, "provider_accounts", "notice_secret"), "whsec_1");
    assert_string_equal(opened(station, "webhooks", "secret"), SIGNING_SECRET);
    assert_int_equal(reseal(station, old_key, "--dry-run")->status, 1);
    assert_int_equal(reseal(station, text("%s," NEW_KEY, old_key), "")->status, 0);
}

STORIES(STORY(a_worker_refuses_a_role_that_would_see_no_station),
        STORY(every_service_answers_its_probes), STORY(metrics_count_refusals_by_code),
        STORY(logs_are_json_and_carry_the_key_but_no_secret),
        STORY(a_token_reaches_kafka_only_as_a_hash), STORY(the_relays_exit_cleanly_on_sigterm),
        STORY(a_bad_setting_is_named), STORY(a_service_refuses_a_schema_that_is_too_old),
        STORY(migrating_again_changes_nothing), STORY(a_migration_does_not_queue_for_a_table),
        STORY(the_command_line_explains_itself),
        STORY(the_local_stacks_env_puts_its_commands_on_the_path),
        STORY(a_command_that_fails_midway_leaves_nothing_behind),
        STORY(resealing_lets_the_old_key_be_dropped))
