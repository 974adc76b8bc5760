/* What a worker does with a command that it cannot apply, and that it costs the others nothing. */
#include "support/harness.h"
#include "support/neighbours.h"

#include "commands.pb-c.h"

static void a_locked_station_holds_up_no_other(void **state G_GNUC_UNUSED)
{
    struct account locked = any_account();
    struct account neighbour = neighbour_of(locked);
    const struct request queued[] = {paying(locked, 700), paying(locked, 600), paying(locked, 300)};
    PGconn *lock = hold_station(locked.station);
    for (size_t i = 0; i < G_N_ELEMENTS(queued); i++)
        enqueue(queued[i]);
    await_blocked("sanad-payment", lock);

    assert_applied(ask(paying(neighbour, 100)));
    restart("payment"); /* the neighbour's progress must not have moved the offset past them */
    assert_applied(ask_until_settled(paying(neighbour, 100)));
    let_go(lock);

    assert_string_equal(await_outcome(locked.station, queued[0].key), "201|");
    assert_string_equal(await_outcome(locked.station, queued[1].key),
                        "409|PAYMENT_EXCEEDS_BALANCE");
    assert_string_equal(await_outcome(locked.station, queued[2].key), "201|");
    assert_balance(neighbour.station, neighbour.subscriber, "800.00");
}

static void a_station_that_was_missed_with_a_locked_one_goes_on(void **state G_GNUC_UNUSED)
{
    struct account locked = any_account();
    struct account missed = neighbour_of(locked);
    const struct request first = paying(locked, 100);
    const struct request second = paying(missed, 100);
    PGconn *long_lock = hold_station(locked.station);
    PGconn *short_lock = hold_station(missed.station);
    stop("payment"); /* so that one batch misses both */
    enqueue(first);
    enqueue(second);
    start("payment");
    await_blocked("sanad-payment", long_lock);

    let_go(short_lock);

    assert_string_equal(await_outcome(missed.station, second.key), "201|");
    let_go(long_lock);
    assert_string_equal(await_outcome(locked.station, first.key), "201|");
}

static void passing_errors_are_tried_again_and_never_stored(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    before_each_payment(account.station,
                        "CASE nextval('fault.attempts') WHEN 1, 2 THEN RAISE deadlock_detected;"
                        " WHEN 3 THEN RAISE serialization_failure; WHEN 4 THEN RAISE disk_full;"
                        " WHEN 5 THEN RAISE read_only_sql_transaction; ELSE END CASE");

    assert_applied(ask_until_settled(paying(account, 400)));

    assert_sql("6", "SELECT last_value FROM fault.attempts");
    assert_int_equal(rows_in(account.station, "refusals"), 0);
    assert_balance(account.station, account.subscriber, "600.00");
}

enum {
    POISON = 13
};

static void poison_payments_of_13(struct account account)
{
    before_each_payment(account.station,
                        "IF NEW.amount = 1300 THEN RAISE numeric_value_out_of_range; END IF");
}

static void a_poison_command_fails_alone(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    poison_payments_of_13(account);
    const struct request batch[] = {paying(account, 100), paying(account, 200),
                                    paying(account, POISON), paying(account, 300),
                                    paying(account, 387)};

    const struct answer *upload =
        ask(upload_of(account.station->collector, batch, G_N_ELEMENTS(batch)));

    const struct answer *failed = assert_problem(result_of(upload, 2), 422, "COMMAND_FAILED");
    assert_field(result_of(upload, 0), "balance", "900.00");
    assert_field(result_of(upload, 1), "balance", "700.00");
    assert_field(result_of(upload, 3), "balance", "400.00");
    assert_field(result_of(upload, 4), "balance", "13.00");
    assert_contains(get(account.station->manager, "/v1/review")->body, failed->key);

    remove_payment_fault();
    assert_replay_of(ask(batch[2]), failed);
    assert_books_sound(account.station);
}

static void a_run_of_poison_at_one_station_holds_only_that_station(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    struct account neighbour = neighbour_of(account);
    struct request fourth = paying(account, POISON);
    poison_payments_of_13(account);
    for (int stored = 0; stored < 3; stored++)
        assert_problem(ask(paying(account, POISON)), 422, "COMMAND_FAILED");

    enqueue(fourth);

    eventually(metric("payment", "sanad_stations_held") == 1);
    assert_applied(ask(paying(neighbour, 100)));
    assert_true(metric("payment", "sanad_halted") == 0);
    remove_payment_fault();
    assert_string_equal(await_outcome(account.station, fourth.key), "201|");
    assert_int_equal(rows_in(account.station, "refusals"), 3);
}

static void
poison_across_stations_halts_the_worker_until_it_is_restarted(void **state G_GNUC_UNUSED)
{
    const struct account accounts[] = {any_account(), any_account(), any_account(), any_account()};
    struct request fourth = paying(accounts[3], POISON);
    keep("payment", restart);
    before_each_payment(NULL, "IF NEW.amount = 1300 THEN RAISE numeric_value_out_of_range; END IF");
    for (int stored = 0; stored < 3; stored++)
        assert_problem(ask(paying(accounts[stored], POISON)), 422, "COMMAND_FAILED");
    assert_true(metric("payment", "sanad_halted") == 0);

    enqueue(fourth);

    eventually(metric("payment", "sanad_halted") == 1);
    assert_status(admin_get("payment", "/readyz"), 503);
    remove_payment_fault();
    assert_waits(fourth);

    restart("payment");
    assert_string_equal(await_outcome(accounts[3].station, fourth.key), "201|");
}

static void an_internal_constraint_holds_one_station_until_it_is_mended(void **state G_GNUC_UNUSED)
{
    struct account broken = any_account();
    struct account neighbour = neighbour_of(broken);
    struct request voucher = paying(broken, 400);
    const char *mend = text(
        "SET LOCAL session_replication_role = replica; DELETE FROM events WHERE subject_id = '%s'",
        broken.station->id);
    sql_afterwards("%s", mend);
    sql("INSERT INTO events (station, type, number, recorded_at, subject_id)"
        " SELECT station, 'member.edited', last_event + 1, now(), id FROM stations WHERE station = "
        "%d",
        broken.station->number);

    assert_waits(voucher);
    eventually(metric("payment", "sanad_stations_held") == 1);
    assert_applied(ask(paying(neighbour, 100)));
    assert_false(has_receipt(broken.station, voucher.key));

    sql("%s", mend);
    assert_string_equal(await_outcome(broken.station, voucher.key), "201|");
    eventually(metric("payment", "sanad_stations_held") == 0);
    assert_books_sound(broken.station);
}

/* The account's first record, under a new key: a command that the worker has not yet seen. */
static Sanad__Commands *fresh_commands(struct account account)
{
    Sanad__Commands *commands = decode(&account.record, &sanad__commands__descriptor);
    commands->commands[0]->key.data[0] ^= 0xff;
    return commands;
}

static struct record record_of(struct account account, const Sanad__Commands *commands)
{
    struct record record = account.record;
    uint8_t *bytes = keep_new(uint8_t, sanad__commands__get_packed_size(commands));
    record.size = sanad__commands__pack(commands, bytes);
    record.value = bytes;
    return record;
}

static void an_undecodable_record_becomes_a_dead_letter(void **state G_GNUC_UNUSED)
{
    struct account account = any_account();
    struct record undecodable[] = {account.record, account.record, account.record};
    undecodable[0].value = (const uint8_t *)"{\"amount\": 5}";
    undecodable[0].size = strlen("{\"amount\": 5}");
    undecodable[1].size /= 2;
    Sanad__Commands *short_key = fresh_commands(account);
    short_key->commands[0]->key.len = 3;
    undecodable[2] = record_of(account, short_key);

    for (size_t i = 0; i < G_N_ELEMENTS(undecodable); i++) {
        const struct bookmark *dead_letters = bookmark("sanad.dead-letters");
        produce(commands_topic("payment"), undecodable[i]);

        const Sanad__DeadLetter *letter =
            decode(await_records(dead_letters, "", 1).at, &sanad__dead_letter__descriptor);
        assert_string_not_equal(letter->reason, "");
        assert_string_equal(letter->topic, commands_topic("payment"));
        assert_int_equal(letter->partition, account.record.partition);
        assert_int_equal(letter->offset, account.record.offset + 1 + (int64_t)i);
        assert_int_equal(letter->value.len, undecodable[i].size);
        assert_memory_equal(letter->value.data, undecodable[i].value, undecodable[i].size);
    }
    assert_field(ask(paying(account, 400)), "balance", "600.00");
    eventually(lag_of("payment") == 0);
}

/* Gives a message what a later release might: field 900, holding an empty message. */
static void add_future_field(ProtobufCMessage *message)
{
    message->n_unknown_fields = 1;
    message->unknown_fields = g_new(ProtobufCMessageUnknownField, 1);
    *message->unknown_fields =
        (ProtobufCMessageUnknownField){.tag = 900,
                                       .wire_type = PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
                                       .len = 1,
                                       .data = g_malloc0(1)};
}

static void produce_with_future_field(struct account account)
{
    Sanad__Commands *commands = fresh_commands(account);
    add_future_field(&commands->commands[0]->take_payment->base);
    produce(commands_topic("payment"), record_of(account, commands));
}

static void produce_of_future_kind(struct account account)
{
    Sanad__Commands *commands = fresh_commands(account);
    Sanad__Command *command = commands->commands[0];
    sanad__take_payment__free_unpacked(g_steal_pointer(&command->take_payment), NULL);
    command->body_case = SANAD__COMMAND__BODY__NOT_SET;
    add_future_field(&command->base);
    produce(commands_topic("payment"), record_of(account, commands));
}

static void a_command_from_a_newer_release_waits_unless_it_is_set_aside(void **state G_GNUC_UNUSED)
{
    needs_apache_kafka();
    const struct account waiting[] = {any_account(), any_account()};
    struct account neighbour = neighbour_of(waiting[0]);
    const struct bookmark *dead_letters = bookmark("sanad.dead-letters");

    produce_of_future_kind(waiting[0]);
    produce_with_future_field(waiting[1]);

    for (size_t i = 0; i < G_N_ELEMENTS(waiting); i++) {
        int64_t receipts = rows_in(waiting[i].station, "receipts");
        assert_waits(paying(waiting[i], 400));
        assert_int_equal(rows_in(waiting[i].station, "receipts"), receipts);
        assert_int_equal(rows_in(waiting[i].station, "payments"), 1);
        assert_int_equal(rows_in(waiting[i].station, "refusals"), 0);
    }
    eventually(metric("payment", "sanad_stations_held") == 2);
    assert_applied(ask(paying(neighbour, 100)));
    assert_int_equal(records_since(dead_letters, "").count, 0);
    assert_true(lag_of("payment") >= 4);

    for (size_t i = 0; i < G_N_ELEMENTS(waiting); i++) {
        json_t *hold = await_hold(waiting[i].station);
        assert_string_equal(json_field(hold, "operation"), i == 0 ? "unknown" : "payment.take");
        assert_string_equal(json_field(hold, "cause"), "the command is newer than its worker");
        set_aside(waiting[i].station, json_field(hold, "key"));
        assert_field(ask_until_settled(paying(waiting[i], 100)), "balance", "500.00");
        assert_field(get(waiting[i].station->manager, "/v1/review"), "items.0.code",
                     "COMMAND_FAILED");
        assert_books_sound(waiting[i].station);
    }
    eventually(lag_of("payment") == 0);
}

STORIES(STORY(a_locked_station_holds_up_no_other),
        STORY(a_station_that_was_missed_with_a_locked_one_goes_on),
        STORY(passing_errors_are_tried_again_and_never_stored), STORY(a_poison_command_fails_alone),
        STORY(a_run_of_poison_at_one_station_holds_only_that_station),
        STORY(poison_across_stations_halts_the_worker_until_it_is_restarted),
        STORY(an_internal_constraint_holds_one_station_until_it_is_mended),
        STORY(an_undecodable_record_becomes_a_dead_letter),
        STORY(a_command_from_a_newer_release_waits_unless_it_is_set_aside))
