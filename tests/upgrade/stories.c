/* One installation goes from the release to today's build. Each story begins where the one before
 * it ended, so nothing is freed or restarted until the last has, and a failure ends the run. */
#include "db/migrations.h"
#include "history.h"
#include "phones.h"
#include "recovery/backups.h"
#include "recovery/providers.h"
#include "rows.h"

#include <inttypes.h>

#define SERVICES "ingress billing payment sms webhook"
#define RELEASE from_environment("RELEASE_BUILD_DIR")
#define TODAY from_environment("TODAYS_BUILD_DIR")

enum {
    RELEASES_SCHEMA = 9,
    RELEASES_OPERATIONS = 43,
    RELEASES_ENTRY_KINDS = 12,
    CODES_IN_REVIEW = 58,
    PAYMENTS_MEANWHILE = 2000
};

static const struct history *history;
static const struct rows *rows;
static struct phone updated_phone, old_phone;
static const char *stored_by_the_release;
static struct request queued_reading, queued_cash;

/* Where the same meter is read under each release. */
static struct {
    const struct station *station;
    const char *meter, *by_the_release;
} both;

/* A station whose client sent a review item's id as a key. */
static struct {
    const struct station *station;
    const struct sale *sale; /* whose unknown outcome is the item */
    struct request stuck, behind;
} held;

/* Only a notice, which the release has not read, can settle it. */
static struct sale *notified;

static const char *const office_reads[] = {"/v1/changes", "/v1/subscribers?q=A-1", "/v1/invoices",
                                           "/v1/sms"};
static const char *read_before_migrating[G_N_ELEMENTS(office_reads)];

/* For `sanad`, and for the services that are started from now on. */
static void use_build(const char *build)
{
    g_setenv("SANAD_BUILD_DIR", build, TRUE);
    g_setenv("PATH", text("%s/bin:%s", build, g_getenv("PATH")), TRUE);
}

static const struct output *migrate(const char *options)
{
    return run("'%s/bin/sanad' migrate %s", TODAY, options);
}

static int64_t schema_version(void)
{
    return sql_number("SELECT count(*) FROM schema_migrations");
}

static const char *assert_migrates(const char *options)
{
    const struct output *output = migrate(options);
    assert_that(output->status == 0, "it exited with %d: %s", output->status, output->err);
    assert_int_equal(schema_version(), migration_count);
    return output->out;
}

static const char *assert_refuses_to_migrate(void)
{
    const struct rows *before = copy_the_rows();
    const struct output *output = migrate("");
    assert_int_equal(output->status, 1);
    assert_contains(output->err, "that you are upgrading from (schema 9), run `sanad recover`");
    assert_int_equal(schema_version(), RELEASES_SCHEMA);
    assert_rows_kept(before, NULL);
    return output->err;
}

static int64_t differences_in_review(void)
{
    return sql_number("SELECT count(*) FROM refusals WHERE code = 'RECOVERED_DIFFERENTLY'");
}

/* Its replies and its receipts disagree for good, which must not look like a loss. */
static void given_an_earlier_recovery_that_ended_differently(void)
{
    const struct station *station = new_station();
    struct request cash = cash_from(station, given_subscriber(station, 1000), 600);
    dump();
    cash.as = unjournalled_collector(station);
    assert_applied(ask(cash));
    restore_the_dump();
    await_stopped("payment");
    recover("", 1);
    await_going_on(station);
    assert_int_equal(differences_in_review(), 1);
}

static void the_release_is_filled(void **state G_GNUC_UNUSED)
{
    assert_int_equal(schema_version(), RELEASES_SCHEMA);
    assert_string_not_equal(run_ok("'%s/bin/sanad' --version", TODAY), run_ok("sanad --version"));
    given_an_earlier_recovery_that_ended_differently();
    dump();
    history = make_history();

    assert_int_equal(sql_number("SELECT count(DISTINCT operation) FROM receipts"),
                     RELEASES_OPERATIONS);
    assert_int_equal(sql_number("SELECT count(DISTINCT kind) FROM ledger"), RELEASES_ENTRY_KINDS);
    assert_int_equal(sql_number("SELECT count(DISTINCT code) FROM refusals"), CODES_IN_REVIEW);
    run_ok("sanad verify");
}

static void the_release_recovers_its_own_books_first(void **state G_GNUC_UNUSED)
{
    stop(SERVICES);
    const char *books = the_books();
    int64_t lost = sql_number("SELECT count(*) FROM receipts");
    restore_the_dump();
    lost -= sql_number("SELECT count(*) FROM receipts");

    assert_contains(assert_refuses_to_migrate(), text("Lost commands: %" PRId64 ".", lost));
    assert_string_equal(json_field(recover("", 0), "differences"), "0");
    assert_string_equal(the_books(), books);
}

static void a_lost_command_that_no_worker_saw_stops_the_migration_too(void **state G_GNUC_UNUSED)
{
    dump();
    new_member(history->station, "collector");
    restore_the_dump();

    assert_contains(assert_refuses_to_migrate(), "Lost commands: 3."); /* add, enrol, approve */
    recover("", 0);
    start(SERVICES);
}

/* One that the server made, with an id of its own. */
static const char *review_item_of(const struct station *station)
{
    return sql("SELECT id FROM refusals WHERE station = %d AND operation = 'provider.review'"
               " ORDER BY id LIMIT 1",
               station->number);
}

static void the_release_holds_a_station_on_a_review_items_id(void **state G_GNUC_UNUSED)
{
    const struct sale *sale = unknown_sale(new_sale(MOMO, ",'max_unknown_seconds':1"));
    await_field(sale, "unknown.owner", "manager");
    held.sale = sale;
    held.station = sale->station;
    held.stuck = cash_from(held.station, sale->subscriber, 5000);
    held.stuck.key = review_item_of(held.station);
    held.behind = cash_from(held.station, sale->subscriber, 100);

    enqueue(held.stuck);
    enqueue(held.behind);

    eventually(metric("payment", "sanad_stations_held") == 1);
    assert_contains(log_of("payment"), "refusals_pkey");
    assert_false(has_receipt(held.station, held.behind.key));
}

static void given_a_backup_and_a_reading_after_it(void)
{
    both.station = new_station();
    given_tariff(both.station, 10);
    both.meter = given_meter(both.station, given_subscriber(both.station, 0));
    dump();
    both.by_the_release = given_invoice(both.station, both.meter, 10);
}

static void given_two_phones(void)
{
    updated_phone = phone_of(history->station->collector, "updated");
    old_phone = phone_of(history->station->collector, "old");
    on_phone_ok(RELEASE, old_phone, "sync");
    on_phone_ok(RELEASE, updated_phone, "sync");
    on_phone_ok(RELEASE, updated_phone, "pay A-1 1");
    on_phone_ok(RELEASE, updated_phone, "pay A-1 99999");
    assert_contains(on_phone_ok(RELEASE, updated_phone, "sync"), "1 applied, 1 blocked");
}

static const char *office_read(size_t which)
{
    return assert_status(get(history->station->manager, "%s", office_reads[which]), 200)->body;
}

static void the_schema_moves_on_under_a_working_release(void **state G_GNUC_UNUSED)
{
    given_two_phones();
    given_a_backup_and_a_reading_after_it();
    stop("sms webhook"); /* which would change their cursors' rows */
    rows = copy_the_rows();
    for (size_t i = 0; i < G_N_ELEMENTS(office_reads); i++)
        read_before_migrating[i] = office_read(i);
    PGconn *lock = hold_station(held.station); /* which would go on, and change its rows */
    const struct station *busy = new_station();
    const char *payer = given_subscriber(busy, PAYMENTS_MEANWHILE);
    struct request *vouchers = keep_new(struct request, PAYMENTS_MEANWHILE);
    for (size_t i = 0; i < PAYMENTS_MEANWHILE; i++)
        vouchers[i] = cash_from(busy, payer, 1);
    struct flight *flight = launch_all(vouchers, PAYMENTS_MEANWHILE, 4);
    eventually(rows_in(busy, "payments") > 0);
    assert_true(rows_in(busy, "payments") < PAYMENTS_MEANWHILE);

    assert_null(strstr(assert_migrates(""), "recover"));

    assert_int_equal(count_status(land(flight), PAYMENTS_MEANWHILE, 201), PAYMENTS_MEANWHILE);
    assert_rows_kept(rows, NULL);
    let_go(lock);
}

static void the_releases_ingress_reads_todays_schema(void **state G_GNUC_UNUSED)
{
    for (size_t i = 0; i < G_N_ELEMENTS(office_reads); i++) {
        assert_contains(read_before_migrating[i], id_named(history, "ali"));
        assert_string_equal(office_read(i), read_before_migrating[i]);
    }
}

static void the_releases_webhook_service_leaves_the_notices_queued(void **state G_GNUC_UNUSED)
{
    notified = unknown_sale(sale_at(held.sale->shop, STRIPE));
    notify(notified->shop,
           stripe_event("payment_intent.succeeded", stripe_object_of(notified->payer), ""));

    const struct extra *webhook = spawn_extra("webhook", "");

    assert_int_equal(exit_status_of(webhook), 1);
    assert_contains(log_of(webhook->name), "permission denied to set role");
    assert_unposted(notified, "outcome_unknown");
}

/* The updated phone has a payment in Kafka and in doubt, and more that it has never sent. */
static void the_release_stops_with_work_undone(void **state G_GNUC_UNUSED)
{
    const struct station *station = history->station;
    stop("billing payment");
    enqueue(queued_reading = reading_of(station, id_named(history, "house"), 25));
    enqueue(queued_cash = cash_from(station, id_named(history, "ali"), 10));
    on_phone_ok(RELEASE, updated_phone, "pay A-1 20");
    assert_int_equal(on_phone(RELEASE, updated_phone, "sync --deadline 2")->status, 75);
    save_without_checkpoint(RELEASE, updated_phone,
                            (const char *[]){"add Nabil --account A-9", "meter A-9 N9 0",
                                             "read N9 4", "pay A-9 400 --voucher 5", NULL});
    stored_by_the_release = stored_operations(updated_phone);
    on_phone_ok(RELEASE, old_phone, "pay A-1 300");
    stop("ingress");
}

static void todays_build_drains_the_queue(void **state G_GNUC_UNUSED)
{
    use_build(TODAY);
    run_ok("'%s/deploy/sanad-local' up", SANAD_SOURCE_DIR);

    assert_string_equal(await_outcome(history->station, queued_reading.key), "201|");
    assert_string_equal(await_outcome(history->station, queued_cash.key), "201|");
    assert_field(ask(queued_reading), "consumption", "5");
    eventually(lag_of("billing") == 0 && lag_of("payment") == 0);
    assert_balance(history->station, id_named(history, "ali"), "6019.00");
}

static void the_notices_go_on_from_the_releases_offsets(void **state G_GNUC_UNUSED)
{
    assert_ends(notified, "succeeded", 1, 0);
    eventually(fleet_figure("queued_records.notices") == 0);
    assert_int_equal(metric("payment", "sanad_operations_total{operation=\"provider.notice\""), 1);
}

static void the_station_that_the_release_held_goes_on(void **state G_GNUC_UNUSED)
{
    assert_string_equal(await_outcome(held.station, held.behind.key), "201|");
    assert_field(ask(held.behind), "balance", "900.00");
    assert_problem(ask(held.stuck), 409, "IDEMPOTENCY_KEY_REUSED");
    assert_null(hold_of(held.station));

    payer_heal(held.sale->payer);
    eventually(!has_calls_to_come(held.station) || (hasten(held.sale), false));
    assert_balance(held.station, held.sale->subscriber, "500.00");
}

static void the_releases_review_item_is_no_key(void **state G_GNUC_UNUSED)
{
    const char *books = the_books();
    const int amounts[] = {1,
                           99999}; /* one that the rules would apply, and one they would refuse */
    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++) {
        struct request cash = cash_from(history->station, id_named(history, "ali"), amounts[i]);
        cash.key = review_item_of(history->station);
        assert_problem(ask(cash), 409, "IDEMPOTENCY_KEY_REUSED");
    }
    assert_string_equal(the_books(), books);
}

static void every_old_key_replays_its_old_outcome(void **state G_GNUC_UNUSED)
{
    const char *books = the_books();
    assert_history_replays(history);
    assert_string_equal(the_books(), books);
}

static void todays_library_drains_the_releases_file(void **state G_GNUC_UNUSED)
{
    assert_contains(on_phone_ok(TODAY, updated_phone, "status"), "5 pending");
    assert_false(g_file_test(text("%s-wal", updated_phone.file), G_FILE_TEST_EXISTS));

    assert_contains(on_phone_ok(TODAY, updated_phone, "sync --now"), "5 applied, 0 blocked");

    assert_string_equal(stored_operations(updated_phone), stored_by_the_release);
    assert_contains(on_phone_ok(TODAY, updated_phone, "find A-1"), "balance 6019.00\n");
    assert_contains(on_phone_ok(TODAY, updated_phone, "find A-9"), "balance 50.00\n");
    assert_contains(on_phone_ok(TODAY, updated_phone, "review"), "PAYMENT_EXCEEDS_BALANCE");
}

static void the_releases_library_still_syncs(void **state G_GNUC_UNUSED)
{
    assert_contains(on_phone_ok(RELEASE, old_phone, "sync"), "1 applied, 0 blocked");
    assert_contains(on_phone_ok(RELEASE, old_phone, "find A-1"), "balance 5719.00\n");
    assert_contains(on_phone_ok(RELEASE, old_phone, "find A-9"), "balance 50.00\n");

    struct phone reinstalled = phone_of(history->station->collector, "reinstalled");
    on_phone_ok(RELEASE, reinstalled, "sync");
    assert_string_equal(on_phone_ok(RELEASE, reinstalled, "find --json"),
                        on_phone_ok(RELEASE, old_phone, "find --json"));
}

static void what_the_release_left_open_can_be_finished(void **state G_GNUC_UNUSED)
{
    const struct station *station = history->station;
    assert_unposted(history->unknown, "outcome_unknown");
    payer_heal(history->unknown->payer);
    eventually(!has_calls_to_come(station) || (hasten(history->unknown), false));
    assert_ends(history->unknown, "succeeded", 1, 0);

    assert_applied(post(station->manager, text("/v1/review/%s/resolve", id_named(history, "open")),
                        "{'decision':'post','reason':'Counted'}"));
    assert_balance(station, id_named(history, "zayd"), "-400.00");
}

static void the_books_verify_and_have_kept_their_history(void **state G_GNUC_UNUSED)
{
    run_ok("sanad verify");
    const char *const tables[] = {"ledger", "receipts", "events", "periods"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        assert_rows_kept(rows, tables[i]);
    assert_string_equal(json_field(recover("", 0), "recovered"), "false");
}

static void assert_difference(const char *key, const char *amounts)
{
    assert_sql(amounts,
               "SELECT request #>> '{told,amount}', request #>> '{now,amount}' FROM refusals"
               " WHERE code = 'RECOVERED_DIFFERENTLY' AND request ->> 'key' = '%s'",
               key);
}

/* The changed price stands for a rule that has changed. */
static void commands_of_both_releases_are_recovered_by_todays(void **state G_GNUC_UNUSED)
{
    const char *by_today = given_invoice(both.station, both.meter, 15);
    stop(SERVICES);
    const char *keys = "SELECT count(*), md5(string_agg(id::text, '' ORDER BY id)) FROM payments";
    const char *payments = sql("%s", keys);
    restore_the_dump();
    sql("SET LOCAL session_replication_role = replica;"
        "UPDATE tariffs SET prices[1] = 2 * prices[1] WHERE station = %d",
        both.station->number);

    assert_contains(assert_migrates(""), "the services wait for `sanad recover` of this");
    assert_sql("t", "SELECT needed FROM recovery");
    assert_null(strstr(assert_migrates(""), "recover")); /* nothing is due, so nothing is checked */
    int64_t before = differences_in_review();
    json_t *report = recover("", 0);

    assert_int_equal(differences_in_review() - before,
                     json_integer_value(json_at(report, "differences")));
    assert_difference(both.by_the_release, "100.00|200.00");
    assert_difference(by_today, "50.00|100.00");
    assert_sql(payments, "%s", keys);
    run_ok("sanad verify");
}

/* Only the workers' offsets then tell of the loss, and nothing tells whose commands they are. */
static void without_replies_the_operator_chooses_who_recovers(void **state G_GNUC_UNUSED)
{
    delete_the_replies();
    restore_the_dump();
    assert_contains(assert_refuses_to_migrate(), "sanad migrate --recover-afterwards");

    assert_migrates("--recover-afterwards");
    recover("", 0);

    assert_sql("2", "SELECT count(*) FROM invoices WHERE station = %d", both.station->number);
    run_ok("sanad verify");
}

int main(void)
{
    const struct CMUnitTest stories[] = {
        cmocka_unit_test(the_release_is_filled),
        cmocka_unit_test(the_release_recovers_its_own_books_first),
        cmocka_unit_test(a_lost_command_that_no_worker_saw_stops_the_migration_too),
        cmocka_unit_test(the_release_holds_a_station_on_a_review_items_id),
        cmocka_unit_test(the_schema_moves_on_under_a_working_release),
        cmocka_unit_test(the_releases_ingress_reads_todays_schema),
        cmocka_unit_test(the_releases_webhook_service_leaves_the_notices_queued),
        cmocka_unit_test(the_release_stops_with_work_undone),
        cmocka_unit_test(todays_build_drains_the_queue),
        cmocka_unit_test(the_notices_go_on_from_the_releases_offsets),
        cmocka_unit_test(the_station_that_the_release_held_goes_on),
        cmocka_unit_test(the_releases_review_item_is_no_key),
        cmocka_unit_test(every_old_key_replays_its_old_outcome),
        cmocka_unit_test(todays_library_drains_the_releases_file),
        cmocka_unit_test(the_releases_library_still_syncs),
        cmocka_unit_test(what_the_release_left_open_can_be_finished),
        cmocka_unit_test(the_books_verify_and_have_kept_their_history),
        cmocka_unit_test(commands_of_both_releases_are_recovered_by_todays),
        cmocka_unit_test(without_replies_the_operator_chooses_who_recovers),
    };
    stories_begin(NULL);
    start_providers();
    int failed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(stories) && failed == 0; i++) {
        const struct CMUnitTest next[] = {stories[i]};
        failed = cmocka_run_group_tests(next, NULL, NULL);
    }
    if (failed == 0)
        story_end(NULL);
    fakes_stop();
    return failed;
}
