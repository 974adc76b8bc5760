/* The fleet's figures, as `sanad status` prints them and sanad-monitor exports them. */
#include "support/actions.h"
#include "support/harness.h"

static const char *without_kafka(void)
{
    return text("SANAD_KAFKA_BROKERS=127.0.0.1:%d", api_port() + CLOSED_PORT);
}

static const char *without_postgres(void)
{
    return text("SANAD_DATABASE_URL=postgresql://127.0.0.1:%d", api_port() + CLOSED_PORT);
}

static bool alerts(const char *alert)
{
    const struct answer *status = fleet_status("");
    bool any = !g_str_equal(field(status, "alerts"), "[]");
    assert_field(assert_status(status, any ? 1 : 0), "health", any ? "attention" : "ok");
    return strstr(field(status, "alerts"), alert) != NULL;
}

static void a_waiting_command_shows_with_no_worker_running(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct request voucher = cash_from(station, given_subscriber(station, 1000), 400);
    const char *age = "sanad_oldest_queued_seconds{queue=\"payment\"}";
    eventually(lag_of("payment") == 0);
    stop("payment");
    const char *monitor = start_extra("monitor", "")->name; /* so it has seen no earlier command */
    int64_t sent_at = g_get_real_time();

    enqueue(voucher);

    eventually(metric(monitor, age) >= 1);
    double seconds = fleet_figure("oldest_queued_seconds.payment");
    assert_in_range(seconds, 1, (g_get_real_time() - sent_at) / G_TIME_SPAN_SECOND + 1);
    const struct answer *status = fleet_status("");
    assert_field(status, "figures.queued_records.payment", "1");
    assert_field(status, "connections.sanad-payment", NULL);
    assert_non_null(field(status, "connections.sanad-billing"));
    assert_int_equal(lag_of("payment"), 1);

    start("payment");
    assert_string_equal(await_outcome(station, voucher.key), "201|");
    eventually(fleet_figure("queued_records.payment") == 0);
    assert_true(fleet_figure("oldest_queued_seconds.payment") == 0);
}

static const struct output *try_partitions(void)
{
    return run("sanad partitions 50 --dry-run");
}

/* Only as a trial, since the other tests share these topics. */
static void partitions_are_added_only_while_nothing_can_be_overtaken(void **state G_GNUC_UNUSED)
{
    needs_apache_kafka();
    const struct station *station = new_station();
    struct request voucher = cash_from(station, given_subscriber(station, 1000), 400);
    assert_contains(run("sanad partitions many")->err, "from 1 to 1024");
    assert_contains(try_partitions()->err, "still running; program: sanad-ingress");
    stop("payment");
    enqueue(voucher);
    stop("ingress");
    eventually(strstr(try_partitions()->err,
                      "queued: let the workers finish them; topic: sanad.commands.payment"));
    start("payment");
    await_outcome(station, voucher.key);
    assert_contains(try_partitions()->err, "still running; program: sanad-payment");
    stop("payment");

    eventually(strstr(try_partitions()->out, "Would add partitions to sanad.commands.billing"));
    assert_contains(run_ok("sanad partitions 1"), "already");
}

static void a_database_that_awaits_recovery_is_not_well(void **state G_GNUC_UNUSED)
{
    assert_false(alerts("SanadDatabaseRewound"));
    sql_afterwards("UPDATE recovery SET needed = false");

    sql("UPDATE recovery SET needed = true");

    assert_true(alerts("SanadDatabaseRewound"));
    sql("UPDATE recovery SET needed = false");
    const struct station *station = new_station();
    assert_applied(
        ask_until_settled(prepare(station->manager, "/v1/subscribers", "{'name':'Ali'}")));
}

static void a_failed_command_counts_until_a_manager_resolves_it(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    double before = fleet_figure("failed_commands");
    assert_status(ask(cash_from(station, ali, 5000)), 409);
    before_each_payment(station, "RAISE numeric_value_out_of_range");
    const char *key = assert_problem(ask(cash_from(station, ali, 400)), 422, "COMMAND_FAILED")->key;
    remove_payment_fault();

    assert_true(fleet_figure("failed_commands") == before + 1);
    assert_true(alerts("SanadFailedCommands"));
    assert_contains(run("sanad status")->out, "  SanadFailedCommands\n");

    assert_applied(resolve_item(station, key, "post"));
    assert_true(fleet_figure("failed_commands") == before);
}

static void the_outbox_is_as_old_as_its_oldest_unpublished_event(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    PGconn *holder =
        hold("SELECT FROM relay_cursors WHERE station = %d AND relay = 'sms' FOR UPDATE",
             station->number);
    given_subscriber(station, 1000);
    sql_unguarded("UPDATE events SET recorded_at = now() - interval '1 day' WHERE station = %d",
                  station->number);

    assert_in_range(fleet_figure("outbox_oldest_seconds.sms"), 86400, 86400 + PATIENCE_S);
    assert_true(alerts("SanadOutboxStalled"));
    eventually(fleet_figure("outbox_oldest_seconds.events") < 86400);

    let_go(holder);
    eventually(fleet_figure("outbox_oldest_seconds.sms") < 86400);
}

static void with_one_dependency_down_the_others_figures_remain(void **state G_GNUC_UNUSED)
{
    const char *monitor = spawn_extra("monitor", without_kafka())->name;

    const struct answer *status = assert_status(fleet_status(without_kafka()), 3);
    assert_contains(field(status, "unreachable.kafka"), "Connection refused");
    assert_field(status, "figures.oldest_queued_seconds.billing", "null");
    assert_field(status, "figures.dead_letters_open", "null");
    assert_true(json_is_integer(json_at(status->json, "figures.failed_commands")));

    status = assert_status(fleet_status(without_postgres()), 3);
    assert_contains(field(status, "unreachable.postgresql"), "Connection refused");
    assert_field(status, "unreachable.kafka", NULL);
    assert_field(status, "figures.failed_commands", "null");
    assert_true(json_is_integer(json_at(status->json, "figures.oldest_queued_seconds.billing")));
    assert_contains(run("env %s sanad status", without_postgres())->out,
                    "No answer from postgresql");

    eventually(is_ready(monitor));
    const char *samples = admin_get(monitor, "/metrics")->body;
    assert_contains(samples, "\nsanad_reachable{dependency=\"kafka\"} 0\n");
    assert_contains(samples, "\nsanad_failed_commands ");
    assert_null(strstr(samples, "\nsanad_oldest_queued_seconds"));
}

static void the_monitors_role_sees_totals_and_no_stations_rows(void **state G_GNUC_UNUSED)
{
    assert_string_equal(
        sql_in(
            session_as("monitor"),
            "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
            " AND relkind IN ('r', 'v') AND has_any_column_privilege(oid, 'SELECT, INSERT, UPDATE')"
            " ORDER BY 1"),
        "closed_letters\nrecovery\nschema_migrations");
    assert_string_equal(sql_state(session_as("ingress"), "SELECT vitals()"), "42501");

    const struct answer *status =
        fleet_status(text("SANAD_DATABASE_URL='%s'", database_url("monitor")));
    assert_field(status, "unreachable", "{}");
    assert_field(status, "figures.failed_commands", text("%g", fleet_figure("failed_commands")));
}

STORIES(STORY(a_waiting_command_shows_with_no_worker_running),
        STORY(partitions_are_added_only_while_nothing_can_be_overtaken),
        STORY(a_failed_command_counts_until_a_manager_resolves_it),
        STORY(the_outbox_is_as_old_as_its_oldest_unpublished_event),
        STORY(with_one_dependency_down_the_others_figures_remain),
        STORY(the_monitors_role_sees_totals_and_no_stations_rows),
        STORY(a_database_that_awaits_recovery_is_not_well))
