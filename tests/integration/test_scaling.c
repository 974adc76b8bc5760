/* What the Helm chart takes from Sanad itself: the counts of due work, and the list of topics. */
#include "support/harness.h"

#include "kafka/topics.h"

static const char denied[] = "42501";

/* A transaction that is never committed: no service acts on the work that a story makes in it, and
 * the work of other stations stands still. */
struct scene {
    PGconn *session;
    int station;
    const char *count;
    int64_t of_others;
};

static int64_t count_as_scaler(const struct scene *scene)
{
    sql_in(scene->session, "SET ROLE sanad_scaler");
    const char *count = sql_in(scene->session, "SELECT %s", scene->count);
    sql_in(scene->session, "RESET ROLE");
    return g_ascii_strtoll(count, NULL, 10);
}

static struct scene given_scene(const char *count)
{
    struct scene scene = {session_as("owner"), new_station()->number, count, 0};
    eventually(!sql_finds("SELECT FROM relay_cursors JOIN stations USING (station)"
                          " WHERE station = %d AND position < last_event",
                          scene.station));
    sql_in(scene.session, "BEGIN ISOLATION LEVEL REPEATABLE READ");
    sql_in(scene.session, "SET session_replication_role = replica"); /* no foreign keys */
    scene.of_others = count_as_scaler(&scene);
    return scene;
}

#define assert_due(scene, expected) \
    assert_int_equal(count_as_scaler(scene) - (scene)->of_others, expected)

static void set(const struct scene *scene, const char *table, const char *change)
{
    sql_in(scene->session, "UPDATE %s SET %s WHERE station = %d", table, change, scene->station);
}

static void add_calls(const struct scene *scene, int count, const char *next_call_at)
{
    sql_in(
        scene->session,
        "INSERT INTO provider_attempts (station, id, payment_id, provider, member_id, state,"
        " step, next_call_at, calls, sends, queries, evidence_count, maybe_sent, started_at,"
        " deadline, escalate_at, escalated)"
        " SELECT %d, id, id, 'stripe', id, 'received', 'submit', %s, 0, 0, 0, 0, false, now(),"
        " now(), now(), false FROM (SELECT gen_random_uuid() FROM generate_series(1, %d)) n (id)",
        scene->station, next_call_at, count);
}

static void calls_count_as_far_as_their_account_allows(void **state G_GNUC_UNUSED)
{
    struct scene scene = given_scene("due_provider_calls()");
    sql_in(scene.session,
           "INSERT INTO provider_accounts (station, id, provider, public_id, availability,"
           " when_open, concurrency, timeout_seconds, deadline_seconds, max_unknown_seconds)"
           " VALUES (%d, '%s', 'stripe', '%s', 'enabled', 'queue', 5, 10, 60, 600)",
           scene.station, new_key(), new_key());

    add_calls(&scene, 2, "NULL");
    add_calls(&scene, 2, "now() + interval '1 second'");
    assert_due(&scene, 0);
    add_calls(&scene, 3, "now()");
    assert_due(&scene, 3);
    add_calls(&scene, 30, "now()");
    assert_due(&scene, 5);
}

static void events_count_for_one_round_of_their_station(void **state G_GNUC_UNUSED)
{
    struct scene scene = given_scene("due_events('events')");

    set(&scene, "stations", "last_event = last_event + 7");
    assert_due(&scene, 7);
    set(&scene, "stations", "last_event = last_event + 100000");
    assert_due(&scene, 2000);
}

static void messages_do_not_count_in_quiet_hours(void **state G_GNUC_UNUSED)
{
    struct scene scene = given_scene("due_events('sms')");
    set(&scene, "stations", "last_event = last_event + 7");
    assert_due(&scene, 7);

    sql_in(scene.session,
           "INSERT INTO message_settings (station, id, language, quiet_from, quiet_until, webhooks)"
           " SELECT station, id, 'en', to_char(clock - interval '1 hour', 'HH24:MI'),"
           " to_char(clock + interval '1 hour', 'HH24:MI'), 0"
           " FROM stations, timezone(timezone, now()) clock WHERE station = %d",
           scene.station);
    assert_due(&scene, 0);

    sql_in(scene.session, "CREATE TEMPORARY TABLE message_settings (LIKE message_settings)");
    assert_due(&scene, 0);
}

static void an_endpoint_counts_once_while_it_can_be_called(void **state G_GNUC_UNUSED)
{
    struct scene scene = given_scene("due_webhooks()");
    const char *id = new_key();
    sql_in(scene.session,
           "INSERT INTO webhooks (station, id, event, state, url, event_types)"
           " VALUES (%d, '%s', 0, 'enabled', 'https://hooks.invalid', '*');"
           "INSERT INTO webhook_cursors (station, webhook_id, position)"
           " SELECT station, '%s', last_event FROM stations WHERE station = %d;"
           "INSERT INTO webhook_retries (station, attempts, webhook_id, event, due_at)"
           " VALUES (%d, 1, '%s', 0, now() + interval '1 second')",
           scene.station, id, id, scene.station, scene.station, id);
    assert_due(&scene, 0);

    set(&scene, "webhook_retries", "due_at = now()");
    assert_due(&scene, 1);
    set(&scene, "webhook_retries", "due_at = 'infinity'");
    set(&scene, "stations", "last_event = last_event + 50");
    assert_due(&scene, 1);

    set(&scene, "webhook_cursors", "paused_until = 'infinity'");
    assert_due(&scene, 0);
    set(&scene, "webhook_cursors", "paused_until = '-infinity', given_up = 'gone'");
    assert_due(&scene, 0);
    set(&scene, "webhook_cursors", "given_up = NULL");
    set(&scene, "webhooks", "state = 'disabled'");
    assert_due(&scene, 0);
}

static void the_scaler_has_its_counts_and_nothing_else(void **state G_GNUC_UNUSED)
{
    PGconn *scaler = session_as("scaler");

    assert_string_equal(sql_in(scaler, "SELECT due_provider_calls() + due_events('sms')"
                                       " + due_events('events') + due_webhooks() >= 0"),
                        "t");
    assert_string_equal(sql_in(scaler, "SELECT relname FROM pg_class"
                                       " WHERE relnamespace = 'public'::regnamespace AND"
                                       " has_any_column_privilege(oid, 'SELECT, INSERT, UPDATE')"),
                        "");
    assert_string_equal(sql_in(scaler,
                               "SELECT string_agg(proname, ' ' ORDER BY proname) FROM pg_proc"
                               " WHERE prosecdef AND has_function_privilege(oid, 'EXECUTE')"),
                        "due_events due_provider_calls due_webhooks");
    assert_string_equal(sql_state(session_as("ingress"), "SELECT due_webhooks()"), denied);
}

static void the_chart_describes_each_topic_as_migrate_does(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) expected = g_string_new(NULL);
    for (const struct topic_info *topic = topics; topic < topics + TOPIC_COUNT; topic++)
        g_string_append_printf(expected, "%s: {durable: %s, retention: '%s', largest: '%s'}\n",
                               topic->name, topic->durable ? "true" : "false", topic->retention_ms,
                               LARGEST_RECORD_BYTES);

    assert_string_equal(
        run_ok("grep -v '^#' '%s/deploy/helm/sanad/facts/topics.yaml'", SANAD_SOURCE_DIR),
        expected->str);
}

STORIES(STORY(calls_count_as_far_as_their_account_allows),
        STORY(events_count_for_one_round_of_their_station),
        STORY(messages_do_not_count_in_quiet_hours),
        STORY(an_endpoint_counts_once_while_it_can_be_called),
        STORY(the_scaler_has_its_counts_and_nothing_else),
        STORY(the_chart_describes_each_topic_as_migrate_does))
