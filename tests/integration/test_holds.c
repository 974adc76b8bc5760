/* A held station shows in `sanad status`, can be set going again, and stops no other meanwhile. */
#include "support/actions.h"
#include "support/harness.h"
#include "support/memory.h"
#include "support/neighbours.h"

#include "base/id.h"
#include "commands.pb-c.h"

static void a_held_command_is_shown_set_aside_and_posted_from_review(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    struct request stuck = paying(account, 13);
    struct request behind = paying(account, 100);
    before_each_payment(account.station, "IF NEW.amount = 1300 THEN RAISE check_violation"
                                         " USING MESSAGE = 'ours', CONSTRAINT = 'ours'; END IF");
    enqueue(stuck);
    enqueue(behind);

    json_t *hold = await_hold(account.station);
    assert_string_equal(json_field(hold, "key"), stuck.key);
    assert_string_equal(json_field(hold, "operation"), "payment.take");
    assert_string_equal(json_field(hold, "cause"), "ours");
    const struct output *status = run("sanad status");
    assert_int_equal(status->status, 1);
    assert_contains(status->out,
                    text("sanad set-aside %s --station %s\n", stuck.key, account.station->id));
    assert_non_null(
        json_at(fleet_status(text("SANAD_DATABASE_URL=%s", database_url("monitor")))->json,
                "held_stations.0.key"));

    assert_contains(run("sanad set-aside %s --station %s", behind.key, account.station->id)->err,
                    text("another command holds the station; key: %s", stuck.key));
    assert_contains(set_aside(account.station, stuck.key), "review queue");

    assert_string_equal(await_outcome(account.station, behind.key), "201|");
    assert_problem(ask_until_settled(stuck), 422, "COMMAND_FAILED");
    eventually(hold_of(account.station) == NULL);
    remove_payment_fault();
    assert_applied(resolve_item(account.station, stuck.key, "post"));
    assert_balance(account.station, account.subscriber, "887.00");
    assert_books_sound(account.station);
}

static void only_a_waiting_command_of_that_station_is_set_aside(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    struct account other = any_account();
    struct request waiting = paying(account, 100);
    stop("payment");
    enqueue(waiting);

    assert_contains(run("sanad set-aside %s --station %s", new_key(), account.station->id)->err,
                    "no command with this key is waiting");
    assert_int_equal(run("sanad set-aside %s --station %s", waiting.key, other.station->id)->status,
                     1);
    set_aside(account.station, waiting.key);
    assert_contains(set_aside(account.station, waiting.key), "already has an outcome");

    start("payment");
    assert_problem(ask_until_settled(waiting), 422, "COMMAND_FAILED");
    assert_int_equal(rows_in(account.station, "refusals"), 1);
    assert_balance(account.station, account.subscriber, "1000.00");
}

static void a_counter_that_fell_behind_is_mended_and_nothing_is_refused(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    struct request stuck = paying(account, 400);
    sql("UPDATE stations SET last_event = last_event - 1 WHERE station = %d",
        account.station->number);
    enqueue(stuck);
    assert_contains(json_field(await_hold(account.station), "cause"), "events_pkey");

    assert_contains(set_aside(account.station, stuck.key), "nothing was set aside");

    assert_field(ask_until_settled(stuck), "balance", "600.00");
    assert_books_sound(account.station);
}

static void a_station_that_stays_locked_is_shown_with_its_holder(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    struct request waiting = paying(account, 400);
    PGconn *lock = hold_station(account.station);
    enqueue(waiting);

    assert_contains(json_field(await_hold(account.station), "cause"),
                    text("locked by PostgreSQL process %d", PQbackendPID(lock)));
    assert_null(strstr(run("sanad status")->out, "sanad set-aside"));
    assert_contains(run("sanad set-aside %s --station %s", waiting.key, account.station->id)->err,
                    "nothing was changed: the station is locked");

    let_go(lock);
    assert_string_equal(await_outcome(account.station, waiting.key), "201|");
    eventually(hold_of(account.station) == NULL);
}

static void corrupt(const char *subscriber)
{
    corrupt_rows("subscribers", text("id = '%s'", subscriber));
}

static void a_corrupt_page_holds_only_the_station_that_needs_it(void **state G_GNUC_UNUSED)
{
    struct account damaged = any_account();
    struct account neighbour = neighbour_of(damaged);
    const char *sound = given_subscriber(damaged.station, 500);
    struct request stuck = paying(damaged, 400);
    struct request beside = paying(neighbour, 100);
    stop("payment"); /* so that one batch has both */
    corrupt(damaged.subscriber);
    enqueue(stuck);
    enqueue(beside);
    start("payment");
    int worker = pid_of("payment");

    assert_string_equal(await_outcome(neighbour.station, beside.key), "201|");
    assert_string_equal(json_field(await_hold(damaged.station), "cause"), "invalid page");
    assert_false(has_receipt(damaged.station, stuck.key));

    set_aside(damaged.station, stuck.key);
    assert_field(ask_until_settled(cash_from(damaged.station, sound, 100)), "balance", "400.00");
    assert_problem(ask_until_settled(stuck), 422, "COMMAND_FAILED");
    assert_true(is_ready("payment") && pid_of("payment") == worker);
}

static bool is_published(const struct station *station)
{
    return sql_finds("SELECT FROM relay_cursors JOIN stations USING (station)"
                     " WHERE station = %d AND relay = 'sms' AND position = last_event",
                     station->number);
}

static void a_corrupt_page_stops_no_other_stations_messages(void **state G_GNUC_UNUSED)
{
    stop("sms");
    const struct account accounts[] = {any_account(), any_account(), any_account()};
    corrupt(accounts[1].subscriber);

    start("sms");

    eventually(is_published(accounts[0].station) && is_published(accounts[2].station));
    assert_false(is_published(accounts[1].station));
    mend_rows();
    eventually(is_published(accounts[1].station));
}

static void a_batch_that_times_out_is_halved(void **state G_GNUC_UNUSED)
{
    struct account slow = any_account();
    struct request payments[40];
    for (size_t i = 0; i < G_N_ELEMENTS(payments); i++)
        payments[i] = paying(slow, 1);
    before_each_payment(slow.station, "IF length(set_config('fault.rows', "
                                      "concat(current_setting('fault.rows', true), '.'), true)) > 6"
                                      " THEN RAISE query_canceled; END IF");

    const struct answer *upload =
        ask(upload_of(slow.station->collector, payments, G_N_ELEMENTS(payments)));

    for (size_t i = 0; i < G_N_ELEMENTS(payments); i++)
        assert_field(result_of(upload, i), "balance", text("%zu.00", 999 - i));
}

static void a_command_that_times_out_alone_is_held_and_never_refused(void **state G_GNUC_UNUSED)
{
    struct account slow = any_account();
    struct request stuck = paying(slow, 400);
    before_each_payment(slow.station, "RAISE query_canceled USING MESSAGE = 'too slow'");
    enqueue(stuck);

    assert_string_equal(json_field(await_hold(slow.station), "cause"), "too slow");

    remove_payment_fault();
    assert_string_equal(await_outcome(slow.station, stuck.key), "201|");
}

static void a_long_try_at_a_held_command_is_cancelled_to_set_it_aside(void **state G_GNUC_UNUSED)
{
    struct account slow = any_account();
    struct request stuck = paying(slow, 400);
    before_each_payment(slow.station, "IF nextval('fault.attempts') <= 3 THEN RAISE "
                                      "query_canceled; END IF; PERFORM pg_sleep(600)");
    enqueue(stuck);
    eventually(sql_number("SELECT last_value FROM fault.attempts") > 3);
    assert_string_equal(json_field(await_hold(slow.station), "command_at_fault"), "true");

    set_aside(slow.station, stuck.key);

    assert_problem(ask_until_settled(stuck), 422, "COMMAND_FAILED");
}

enum {
    VOUCHERS = 500
};

/* A record of the account's first payment, for 0.01, under keys that `series` tells apart. */
static void produce_vouchers(struct account account, unsigned series)
{
    Sanad__Commands commands =
        *(Sanad__Commands *)decode(&account.record, &sanad__commands__descriptor);
    Sanad__Command *each[VOUCHERS];
    g_autofree Sanad__Command *vouchers = g_new(Sanad__Command, VOUCHERS);
    g_autofree struct id *keys = g_new(struct id, VOUCHERS);
    commands.commands[0]->take_payment->amount = 1;
    for (unsigned i = 0; i < VOUCHERS; i++) {
        keys[i] = id_digest((unsigned[]){series, i}, 2 * sizeof(unsigned));
        vouchers[i] = *commands.commands[0];
        vouchers[i].key = id_field(&keys[i]);
        vouchers[i].arrived_at += series * VOUCHERS + i + 1;
        each[i] = &vouchers[i];
    }
    commands.commands = each;
    commands.n_commands = VOUCHERS;
    struct record record = account.record;
    g_autofree uint8_t *bytes = g_malloc(sanad__commands__get_packed_size(&commands));
    record.size = sanad__commands__pack(&commands, bytes);
    record.value = bytes;
    produce(commands_topic("payment"), record);
}

static void copies_of_waiting_commands_take_no_more_room(void **state G_GNUC_UNUSED)
{
    struct account held = any_account();
    struct account neighbour = neighbour_of(held);
    before_each_payment(held.station, "RAISE data_corrupted");

    for (int resend = 0; resend < 100; resend++)
        produce_vouchers(held, 0);

    assert_applied(ask_until_settled(paying(neighbour, 100)));
    assert_in_range(metric("payment", "sanad_backlog_commands"), VOUCHERS - 1, VOUCHERS);
    remove_payment_fault();
    eventually(lag_of("payment") == 0);
    assert_balance(held.station, held.subscriber, "995.00");
}

static void a_resend_through_another_ingress_gets_the_outcome_too(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    const struct extra *other = start_extra("ingress", "");
    struct request voucher = paying(account, 400);
    const struct bookmark *commands = bookmark(commands_topic("payment"));
    PGconn *lock = hold_station(account.station);
    enqueue(voucher);
    struct flight *resend = launch(sent_to(with_header(voucher, "Prefer: wait=60"), other->url));
    await_records(commands, account.station->id, 2);
    assert_applied(ask(paying(neighbour_of(account), 1))); /* so the worker has read both */

    let_go(lock);

    const struct answer *answer = assert_field(land(resend), "balance", "600.00");
    assert_true(is_replay(answer));
}

/* Three times what the worker keeps for a partition. */
static void a_held_stations_queue_stops_no_other_and_is_applied_in_order(void **state G_GNUC_UNUSED)
{
    needs_apache_kafka();
    const unsigned records = 160;
    struct account held = any_account();
    struct account neighbour = neighbour_of(held);
    before_each_payment(held.station, "RAISE data_corrupted");
    for (unsigned series = 0; series < records; series++)
        produce_vouchers(held, series);

    assert_applied(ask_until_settled(paying(neighbour, 100)));
    restart("payment"); /* the offset must not have passed what was skipped */
    assert_applied(ask_until_settled(paying(neighbour, 100)));
    produce_vouchers(held, records);
    remove_payment_fault();

    eventually(lag_of("payment") == 0);
    assert_balance(held.station, held.subscriber, "195.00");
    assert_sql("0",
               "SELECT count(*) FROM (SELECT received_at < lag(received_at) OVER (ORDER BY entry)"
               " AS early FROM payments WHERE station = %d) each WHERE early",
               held.station->number);
    assert_memory_below("payment", 128);
}

STORIES(STORY(a_held_command_is_shown_set_aside_and_posted_from_review),
        STORY(only_a_waiting_command_of_that_station_is_set_aside),
        STORY(a_counter_that_fell_behind_is_mended_and_nothing_is_refused),
        STORY(a_station_that_stays_locked_is_shown_with_its_holder),
        STORY(a_corrupt_page_holds_only_the_station_that_needs_it),
        STORY(a_corrupt_page_stops_no_other_stations_messages),
        STORY(a_batch_that_times_out_is_halved),
        STORY(a_command_that_times_out_alone_is_held_and_never_refused),
        STORY(a_long_try_at_a_held_command_is_cancelled_to_set_it_aside),
        STORY(copies_of_waiting_commands_take_no_more_room),
        STORY(a_resend_through_another_ingress_gets_the_outcome_too),
        STORY(a_held_stations_queue_stops_no_other_and_is_applied_in_order))
