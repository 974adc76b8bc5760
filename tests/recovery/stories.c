/* Real backups are restored under a working system, and `sanad recover` makes the books whole. */
#include "backups.h"
#include "support/actions.h"

/* Each step is right only in its place between the other topic's. */
static void work_a_day(const struct station *station, const char *subscriber, const char *meter)
{
    for (int round = 1; round <= 5; round++) {
        assert_problem(ask(cash_from(station, subscriber, 60)), 409, "PAYMENT_EXCEEDS_BALANCE");
        const char *invoice = given_invoice(station, meter, round * 10);
        assert_applied(ask(cash_on_invoice(station, subscriber, invoice, 100)));
    }
    const char *refused = ask(cash_from(station, subscriber, 7))->key;
    assert_applied(resolve_item(station, refused, "post"));
    assert_applied(void_bill(station, given_invoice(station, meter, 60)));
    assert_applied(adjust_account(station, subscriber, "fee", 90));
    assert_applied(post(station->manager, "/v1/sms/reminders", "{}"));
    assert_applied(close_until(station, sql("SELECT time_text(now())")));
}

static void a_restored_backup_is_made_whole(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    const char *ali = given_subscriber(station, 0);
    const char *meter = given_meter(station, ali);
    const char *cursor = field(get(station->collector, "/v1/changes"), "next_cursor");
    copy_the_files();

    work_a_day(station, ali, meter);
    const struct station *newer = new_station();
    struct request voucher = cash_from(newer, given_subscriber(newer, 500), 200);
    const struct answer *receipt = assert_applied(ask(voucher));
    const char *before = the_books();
    int64_t receipts = sql_number("SELECT count(*) FROM receipts");
    restore_the_files();
    receipts -= sql_number("SELECT count(*) FROM receipts");

    assert_contains(run("sanad status")->out, "SanadDatabaseRewound");
    assert_contains(run("sanad status")->out, "No sanad-payment is connected");
    start("payment");
    await_stopped("payment");
    start("ingress");
    assert_problem(ask(voucher), 503, "DATABASE_UNAVAILABLE"); /* and not as a stranger */
    assert_string_equal(json_field(recover("--dry-run", 0), "commands"), text("%ld", receipts));
    assert_sql("f", "SELECT EXISTS (SELECT FROM invoices WHERE station = %d)", station->number);
    assert_contains(
        run("sanad station create --name N --currency YER --timezone UTC --country YE")->err,
        "run `sanad recover` first");

    before_each_payment(station, "IF nextval('fault.attempts') = 3 THEN RAISE disk_full; END IF");
    assert_contains(run("sanad recover")->err, "the recovery is unfinished");
    assert_false(is_ready("payment"));
    json_t *report = recover("", 0);
    assert_string_equal(json_field(report, "differences"), "0");
    assert_string_equal(the_books(), before);

    start("billing sms webhook");
    await_going_on(station);
    assert_replay_of(ask_until_settled(voucher), receipt);
    assert_problem(get(station->collector, "/v1/changes?cursor=%s", cursor), 410,
                   "FEED_CURSOR_EXPIRED");
    assert_string_equal(json_field(recover("", 0), "recovered"), "false");
    assert_true(new_station()->number > newer->number);
    run_ok("sanad verify");
}

static void a_command_that_was_set_aside_stays_aside(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    dump();
    struct request voucher = cash_from(station, ali, 600);
    stop("payment");
    enqueue(voucher);
    set_aside(station, voucher.key);
    const char *before = the_books();
    restore_the_dump();

    assert_string_equal(json_field(recover("", 0), "refusals"), "1");

    assert_string_equal(the_books(), before);
    start("ingress billing payment sms webhook");
    assert_problem(ask_until_settled(voucher), 422, "COMMAND_FAILED");
    assert_balance(station, ali, "1000.00");
}

static void what_ends_differently_goes_to_review(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    dump();
    struct request vanishing = cash_from(station, ali, 600);
    vanishing.as = unjournalled_collector(station);
    assert_applied(ask(vanishing));
    struct request too_much = cash_from(station, ali, 500);
    const struct answer *refusal = assert_problem(ask(too_much), 409, "PAYMENT_EXCEEDS_BALANCE");
    struct request later = cash_from(station, ali, 100);
    assert_field(assert_applied(ask(later)), "balance", "300.00");

    restore_the_dump();
    await_stopped("payment");
    await_stopped("billing"); /* though none of its own commits is missing */
    struct request meanwhile = cash_from(station, ali, 1);
    enqueue(meanwhile);
    json_t *report = recover("", 1);
    assert_string_equal(json_field(report, "commands"), "3");
    assert_string_equal(json_field(report, "refusals"), "1");
    assert_string_equal(json_field(report, "differences"), "2");
    assert_string_equal(json_field(report, "beyond_recovery"), "3");

    await_going_on(station);
    assert_replay_of(ask(too_much), refusal); /* though the balance would now cover it */
    eventually(g_strcmp0(field(ask(later), "balance"), "900.00") == 0);
    assert_field(assert_applied(ask_until_settled(meanwhile)), "balance", "899.00");
    assert_sql("FORBIDDEN|60000", "SELECT code, cash FROM refusals WHERE id = '%s'", vanishing.key);
    const char *item = sql("SELECT id FROM refusals WHERE request->>'key' = '%s'", later.key);
    assert_shows(get(station->manager, "/v1/review/%s", item),
                 "code=RECOVERED_DIFFERENTLY status=open request.told.balance=300.00"
                 " request.now.balance=900.00 request.now.outcome=applied");
    assert_shows(get(station->manager, "/v1/trace/%s", item),
                 text("key=%s review.0.id=%s", later.key, item));
    assert_applied(resolve_item(station, item, "dismiss"));
    assert_string_equal(json_field(recover("", 0), "recovered"), "false");
    assert_books_sound(station);

    const char *before = the_books();
    restore_the_dump();
    await_stopped("payment");
    recover("", 0);
    assert_string_equal(the_books(), before);
    await_going_on(station);
}

static void commands_whose_replies_are_lost_keep_their_places(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    const char *ali = given_subscriber(station, 0);
    const char *meter = given_meter(station, ali);
    dump();
    work_a_day(station, ali, meter);
    delete_the_replies();
    assert_applied(ask(cash_from(station, ali, 1)));
    eventually(lag_of("billing") == 0 && lag_of("payment") == 0);
    const char *before = the_books();

    restore_the_dump();
    await_stopped("billing");
    recover("", 0);
    assert_string_equal(the_books(), before);
    await_going_on(station);
}

static void a_withdrawal_whose_reply_is_lost_still_holds(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct request voucher = cash_from(station, given_subscriber(station, 500), 200);
    dump();
    stop("payment");
    enqueue(voucher);
    assert_applied(ask(with_key(prepare(station->manager, "/v1/withdrawals", "{}"), voucher.key)));
    eventually(lag_of("billing") == 0);
    delete_the_replies();

    restore_the_dump();
    recover("", 0);
    start("payment");
    await_going_on(station);

    assert_problem(ask(voucher), 409, "IDEMPOTENCY_KEY_REUSED");
}

static void a_founding_in_eet_is_replayed_with_its_summer_time(void **state G_GNUC_UNUSED)
{
    dump();
    /* Until the restore, a zone is stored and journalled as release 0.1.0 did it. */
    sql("CREATE OR REPLACE FUNCTION portable_zone(zone text) RETURNS text RETURN zone");
    const struct station *station = new_station_with("--currency EUR --timezone EET --country GR");
    given_subscriber(station, 500);
    assert_sql("EET", "SELECT timezone FROM stations WHERE id = '%s'", station->id);

    restore_the_dump();
    await_stopped("billing");
    assert_string_equal(json_field(recover("", 0), "differences"), "0");

    await_going_on(station);
    assert_sql("Europe/Athens", "SELECT timezone FROM stations WHERE id = '%s'", station->id);
    assert_books_sound(station);
}

STORIES(STORY(a_restored_backup_is_made_whole), STORY(a_command_that_was_set_aside_stays_aside),
        STORY(what_ends_differently_goes_to_review),
        STORY(commands_whose_replies_are_lost_keep_their_places),
        STORY(a_withdrawal_whose_reply_is_lost_still_holds),
        STORY(a_founding_in_eet_is_replayed_with_its_summer_time))
