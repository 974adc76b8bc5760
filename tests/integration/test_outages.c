/* Processes die, freeze and come back; nothing is lost and nothing is doubled. */
#include "support/harness.h"

#include <signal.h>

struct account {
    const struct station *station;
    const char *subscriber;
    struct request voucher; /* for 400 of the 1,000 owed */
};

static struct account given_an_account(void)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    given_meter(station, ali); /* so the ingress knows the collector's device */
    return (struct account){station, ali, cash_from(station, ali, 400)};
}

/* The outcome must come without a resend, which would hide a lost command. */
static void assert_paid_once(struct account account)
{
    assert_string_equal(await_outcome(account.station, account.voucher.key), "201|");
    assert_field(assert_applied(ask_until_settled(account.voucher)), "balance", "600.00");
    assert_balance(account.station, account.subscriber, "600.00");
    assert_int_equal(rows_in(account.station, "payments"), 1);
    assert_int_equal(rows_in(account.station, "sms"), 1);
    assert_books_sound(account.station);
}

static void end_backend(int pid)
{
    assert_sql("t", "SELECT pg_terminate_backend(%d, %d)", pid, PATIENCE_S * 1000);
}

static void a_worker_killed_before_the_commit_loses_nothing(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    PGconn *writes = hold_payment_writes(account.station);
    enqueue(account.voucher);
    int backend = await_blocked("sanad-payment", writes);

    crash("payment");
    end_backend(backend); /* it already has the COMMIT, further down the pipeline */
    let_go(writes);
    assert_false(has_receipt(account.station, account.voucher.key));
    start("payment");

    assert_paid_once(account);
}

static void a_worker_killed_between_commit_and_offset_doubles_nothing(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    eventually(lag_of("payment") == 0);
    PGconn *writes = hold_payment_writes(account.station);
    enqueue(account.voucher);
    await_blocked("sanad-payment", writes);

    freeze("payment");
    let_go(writes);
    await_outcome(account.station, account.voucher.key);
    crash("payment");
    assert_int_equal(lag_of("payment"), 1);
    start("payment");

    eventually(lag_of("payment") == 0);
    assert_paid_once(account);
}

static void a_frozen_worker_loses_its_stations_and_doubles_nothing(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    PGconn *loads = hold("LOCK subscribers");
    enqueue(account.voucher);
    int backend = await_blocked("sanad-payment", loads);
    freeze("payment");
    let_go(loads);
    assert_true(sql_finds(
        "SELECT FROM pg_locks WHERE pid = %d AND locktype = 'advisory' AND objid = %d AND granted",
        backend, account.station->number));

    given_tariff(account.station, 300); /* the billing worker wins the station back */
    const struct extra *relief = start_extra("payment", "");
    assert_string_equal(await_outcome(account.station, account.voucher.key), "201|");

    thaw("payment");
    send_signal(relief->name, SIGTERM);
    assert_int_equal(exit_status_of(relief), 0);
    assert_paid_once(account);
    assert_applied(ask_until_settled(cash_from(account.station, account.subscriber, 600)));
}

static void a_lost_connection_is_tried_again(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    PGconn *writes = hold_payment_writes(account.station);
    enqueue(account.voucher);

    for (int losses = 0; losses < 3; losses++)
        end_backend(await_blocked("sanad-payment", writes));
    let_go(writes);

    assert_paid_once(account);
}

static void stop_waiting_for_standby(void *unused G_GNUC_UNUSED)
{
    sql("ALTER SYSTEM RESET synchronous_standby_names");
    sql("SELECT pg_reload_conf()");
}

/* Each commit is then written, and waits for ever before it is acknowledged. */
static void wait_for_an_absent_standby(void)
{
    keep("standby", stop_waiting_for_standby);
    sql("ALTER SYSTEM SET synchronous_standby_names = absent");
    sql("SELECT pg_reload_conf()");
    eventually(g_str_equal(sql("SHOW synchronous_standby_names"), "absent"));
    sql("CHECKPOINT"); /* it is the checkpointer that tells the other backends */
}

static void a_commit_that_was_never_acknowledged_counts_once(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    const char *committing =
        "FROM pg_stat_activity WHERE application_name = 'sanad-payment' AND wait_event = 'SyncRep'";
    wait_for_an_absent_standby();
    struct flight *flight = launch(with_header(account.voucher, "Prefer: wait=30"));
    eventually(sql_finds("SELECT %s", committing));

    end_backend((int)sql_number("SELECT pid %s", committing));
    stop_waiting_for_standby(NULL);

    assert_applied(land(flight));
    assert_paid_once(account);
}

static void commands_queue_while_postgres_is_down(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    const struct station *station = account.station;
    const struct member *unseen = new_member(station, "collector");
    struct request tariff = prepare(station->manager, "/v1/tariffs", "{'price_per_kwh':300}");

    stop("postgres");
    assert_problem(ask(with_header(account.voucher, "Prefer: wait=1")), 409,
                   "OPERATION_IN_PROGRESS");
    enqueue(tariff);
    assert_problem(get(station->manager, "/v1/subscribers/%s", account.subscriber), 503,
                   "DATABASE_UNAVAILABLE");
    assert_problem(post(unseen, "/v1/subscribers", "{'name':'Huda'}"), 503, "DATABASE_UNAVAILABLE");
    eventually(!is_ready("payment"));
    assert_status(admin_get("payment", "/healthz"), 200);
    start("postgres");

    assert_string_equal(await_outcome(station, tariff.key), "201|");
    assert_paid_once(account);
}

static void writes_get_503_while_kafka_is_down(void **state G_GNUC_UNUSED)
{
    needs_apache_kafka();
    struct account account = given_an_account();
    const struct station *station = account.station;
    struct request newcomer = prepare(station->collector, "/v1/subscribers", "{'name':'Huda'}");
    const struct request writes[] = {account.voucher,
                                     with_header(newcomer, "Prefer: respond-async")};
    size_t logged = strlen(log_of("billing"));
    given_tariff(station, 300); /* so the outage finds an offset still uncommitted */

    stop("kafka");
    const struct answer *answers = ask_all(writes, 2, 2);
    for (size_t i = 0; i < 2; i++)
        assert_non_null(
            header(assert_problem(&answers[i], 503, "QUEUE_UNAVAILABLE"), "Retry-After"));
    assert_balance(station, account.subscriber, "1000.00");
    eventually(strstr(log_of("billing") + logged, "partitions revoked") != NULL);
    start("kafka");

    assert_applied(ask_until_settled(account.voucher));
    assert_applied(ask_until_settled(newcomer));
    assert_paid_once(account);
}

static void an_ingress_answers_what_is_in_flight_before_it_exits(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    const struct extra *ingress = start_extra("ingress", "");
    struct raw *idle = raw_connect(ingress->port);
    PGconn *busy = hold_station(account.station);
    struct flight *flight = launch(sent_to(account.voucher, ingress->url));
    await_blocked("sanad-payment", busy);

    send_signal(ingress->name, SIGTERM);
    eventually(!is_ready(ingress->name));
    let_go(busy);

    assert_applied(land(flight));
    assert_int_equal(exit_status_of(ingress), 0);
    assert_status(raw_answer(idle), 0);
}

static void a_worker_finishes_its_batch_before_it_exits(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    stop("payment");
    const struct extra *worker = start_extra("payment", "");
    PGconn *writes = hold_payment_writes(account.station);
    struct flight *flight = launch(account.voucher);
    await_blocked("sanad-payment", writes);

    send_signal(worker->name, SIGTERM);
    eventually(!is_ready(worker->name));
    let_go(writes);

    assert_applied(land(flight));
    assert_int_equal(exit_status_of(worker), 0);
    assert_int_equal(lag_of("payment"), 0);
}

static void a_killed_ingress_loses_only_the_answer(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    const struct extra *ingress = start_extra("ingress", "");
    PGconn *busy = hold_station(account.station);
    struct flight *flight = launch(sent_to(account.voucher, ingress->url));
    await_blocked("sanad-payment", busy);

    crash(ingress->name);
    assert_int_equal(exit_status_of(ingress), 128 + SIGKILL);
    let_go(busy);

    assert_status(land(flight), 0);
    assert_paid_once(account);
}

static void only_what_arrives_after_a_revocation_is_refused(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    const struct station *station = account.station;
    struct request too_late = cash_from(station, account.subscriber, 100);
    const char *reconnect_ingress = "ALTER ROLE sanad_ingress LOGIN";
    stop("payment");
    enqueue(account.voucher);

    sql_afterwards("%s", reconnect_ingress);
    sql("ALTER ROLE sanad_ingress NOLOGIN");
    sql("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = "
        "'sanad_ingress'");
    run_ok("sanad device revoke --station %s --device %s", station->id,
           station->collector->device_id);
    enqueue(too_late);
    start("payment");

    assert_string_equal(await_outcome(station, account.voucher.key), "201|");
    assert_string_equal(await_outcome(station, too_late.key), "403|SENT_AFTER_REVOCATION");
    assert_sql(too_late.key, "SELECT id FROM refusals WHERE station = %d", station->number);

    sql("%s", reconnect_ingress);
    assert_balance(station, account.subscriber, "600.00");
    eventually(ask(too_late)->status == 401);
    assert_problem(ask(account.voucher), 401, "DEVICE_REVOKED");
}

static void nothing_overtakes_a_revocation_on_the_other_topic(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    const struct station *station = account.station;
    struct request reading = reading_of(station, given_meter(station, account.subscriber), 10);
    const char *path = text("/v1/devices/%s/revoke", station->collector->device_id);
    stop("billing");
    stop("payment");
    enqueue(prepare(station->manager, path, "{}"));
    enqueue(account.voucher);
    enqueue(reading);

    start("billing");
    assert_string_equal(await_outcome(station, reading.key), "403|SENT_AFTER_REVOCATION");
    start("payment");
    assert_string_equal(await_outcome(station, account.voucher.key), "403|SENT_AFTER_REVOCATION");
    assert_sql("1", "SELECT count(*) FROM events WHERE station = %d AND type = 'device.revoked'",
               station->number);
}

static const struct answer *withdraw(const struct station *station, const char *key)
{
    return ask(with_key(prepare(station->manager, "/v1/withdrawals", "{}"), key));
}

static void a_queued_payment_that_is_withdrawn_is_never_posted(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    const struct station *station = account.station;
    stop("payment");
    enqueue(account.voucher);

    assert_field(assert_applied(withdraw(station, account.voucher.key)), "state", "withdrawn");
    start("payment");

    assert_problem(ask(account.voucher), 409, "IDEMPOTENCY_KEY_REUSED");
    assert_field(get(station->collector, "/v1/operations/%s", account.voucher.key), "state",
                 "withdrawn");
    assert_field(get(station->manager, "/v1/trace/%s", account.voucher.key), "state", "withdrawn");
    assert_int_equal(rows_in(station, "payments"), 0);
    assert_books_sound(station);
}

static void an_applied_payment_is_not_withdrawn(void **state G_GNUC_UNUSED)
{
    struct account account = given_an_account();
    assert_applied(ask(account.voucher));

    assert_problem(withdraw(account.station, account.voucher.key), 409, "IDEMPOTENCY_KEY_REUSED");

    assert_paid_once(account);
}

STORIES(STORY(a_queued_payment_that_is_withdrawn_is_never_posted),
        STORY(an_applied_payment_is_not_withdrawn),
        STORY(nothing_overtakes_a_revocation_on_the_other_topic),
        STORY(a_worker_killed_before_the_commit_loses_nothing),
        STORY(a_worker_killed_between_commit_and_offset_doubles_nothing),
        STORY(a_frozen_worker_loses_its_stations_and_doubles_nothing),
        STORY(a_lost_connection_is_tried_again),
        STORY(a_commit_that_was_never_acknowledged_counts_once),
        STORY(commands_queue_while_postgres_is_down), STORY(writes_get_503_while_kafka_is_down),
        STORY(an_ingress_answers_what_is_in_flight_before_it_exits),
        STORY(a_worker_finishes_its_batch_before_it_exits),
        STORY(a_killed_ingress_loses_only_the_answer),
        STORY(only_what_arrives_after_a_revocation_is_refused))
