/* In these stories a command is a letter, and a station a digit. A capital letter is a close. */
#include "commands.h"
#include "commands/rules.h"
#include "worker/reply.h"
#include "worker/skipping.h"

#define LATER (60 * SECOND)

typedef struct backlog Backlog;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backlog, backlog_unref)

/* A record of these commands. */
static struct record *record_at(int32_t partition, int64_t offset, unsigned station,
                                const char *letters)
{
    g_autoptr(Arena) arena = arena_new(4096);
    Sanad__Commands commands = SANAD__COMMANDS__INIT;
    commands.station = (int32_t)station;
    commands.station_id = numbered_field(arena, station);
    commands.n_commands = strlen(letters);
    commands.commands = ARENA_ARRAY(arena, Sanad__Command *, commands.n_commands);
    for (size_t i = 0; i < commands.n_commands; i++) {
        bool close = g_ascii_isupper(letters[i]);
        commands.commands[i] = command_from(
            arena, (struct sketch){close ? "period.close" : "subscriber.add", (unsigned)letters[i],
                                   0, close ? "{'until':'2025-04-01'}" : "{'name':'Ali'}"});
    }
    struct record *record = record_decode(rules_for(TOPIC_BILLING), partition, offset,
                                          arena_pack(arena, &commands.base));
    assert_null(record->broken);
    return record;
}

static struct record *arrive(struct backlog *backlog, int32_t partition, int64_t offset,
                             unsigned station, const char *letters)
{
    struct record *record = record_at(partition, offset, station, letters);
    backlog_add(backlog, record);
    return record;
}

static struct batch *assert_takes(struct backlog *backlog, enum batch_kind kind, size_t most,
                                  int64_t now, const char *letters)
{
    struct batch *batch = backlog_take(backlog, kind, most, now);
    g_autoptr(GString) taken = g_string_new("");
    for (size_t i = 0; batch != NULL && i < batch->count; i++)
        g_string_append_c(taken, (char)batch->tasks[i]->command->key.data[ID_BYTES - 1]);
    assert_string_equal(taken->str, letters);
    return batch;
}

static void count_orphan(void *count, struct record *record)
{
    assert_non_null(record->broken);
    ++*(int *)count;
}

/* The first `done` tasks get outcomes, and the rest meet the stall. Returns the orphaned records.
 */
static int stop_after(struct batch *batch, size_t done, enum stall stall, int64_t now)
{
    int orphans = 0;
    for (size_t i = 0; i < batch->count; i++) {
        struct task *task = batch->tasks[i];
        if (i < done)
            task->outcome.status = 201;
        else
            task->run->stall = stall;
    }
    backlog_return(batch, now, count_orphan, &orphans);
    return orphans;
}

static void finish(struct batch *batch)
{
    stop_after(batch, batch->count, STALL_NONE, 0);
}

static void a_station_keeps_its_order_and_is_in_one_batch_at_a_time(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "ab");
    arrive(backlog, 0, 1, 2, "x");
    arrive(backlog, 0, 2, 1, "c");

    struct batch *first = assert_takes(backlog, BATCH_SHARED, 10, 0, "abcx");
    arrive(backlog, 0, 3, 1, "d");
    assert_takes(backlog, BATCH_SHARED, 10, 0, "");
    assert_int_equal(backlog_summarise(backlog, 0).waiting, 1);
    finish(first);
    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "d"));
}

static void a_flooded_station_takes_turns_with_the_others(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "abcdefg");
    arrive(backlog, 0, 1, 2, "x");
    arrive(backlog, 0, 2, 3, "y");

    finish(assert_takes(backlog, BATCH_SHARED, 3, 0, "abc"));
    finish(assert_takes(backlog, BATCH_SHARED, 3, 0, "xy"));
    finish(assert_takes(backlog, BATCH_SHARED, 3, 0, "def"));
}

static void offsets_move_only_up_to_the_oldest_unfinished_record(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 10, 2, "x");
    size_t slow_bytes = arrive(backlog, 0, 11, 1, "ab")->bytes;
    arrive(backlog, 0, 15, 2, "y");
    arrive(backlog, 4, 70, 3, "z");
    struct batch *quick = assert_takes(backlog, BATCH_SHARED, 2, 0, "xy");
    struct batch *slow = assert_takes(backlog, BATCH_SHARED, 1, 0, "a");
    assert_int_equal(backlog_advance(backlog, 0), -1);

    finish(quick);
    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "z"));
    assert_int_equal(backlog_advance(backlog, 0), 11);
    assert_int_equal(backlog_advance(backlog, 4), 71);

    finish(slow);
    assert_int_equal(backlog_advance(backlog, 0), -1);
    assert_int_equal(backlog_bytes(backlog, 0),
                     slow_bytes); /* what finished behind it takes no room */

    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "b"));
    assert_int_equal(backlog_advance(backlog, 0), 16);
    assert_int_equal(backlog_bytes(backlog, 0), 0);
}

static void a_broken_command_leaves_its_neighbours_to_be_applied(void **state G_GNUC_UNUSED)
{
    g_autoptr(Arena) arena = arena_new(4096);
    Sanad__Command *both[] = {
        command_from(arena, (struct sketch){"subscriber.add", 'a', 0, "{'name':'A'}"}),
        command_from(arena, (struct sketch){"subscriber.add", 'b', 0, "{'name':'B'}"})};
    both[0]->fingerprint.len = 1;
    Sanad__Commands commands = SANAD__COMMANDS__INIT;
    commands.station = 1;
    commands.station_id = numbered_field(arena, 1);
    commands.n_commands = G_N_ELEMENTS(both);
    commands.commands = both;
    g_autoptr(Backlog) backlog = backlog_new();
    struct record *record =
        record_decode(rules_for(TOPIC_BILLING), 0, 0, arena_pack(arena, &commands.base));
    assert_string_equal(record->broken, "command 0 has an invalid fingerprint");

    backlog_add(backlog, record);
    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "b"));
}

static void a_station_that_failed_pauses_and_then_resumes_alone(void **state G_GNUC_UNUSED)
{
    static const struct {
        enum stall stall;
        enum batch_kind kind;
        const char *retried;
    } cases[] = {{STALL_TRANSIENT, BATCH_RETRY, "bc"},
                 {STALL_SLOW, BATCH_BULK, "bc"},
                 {STALL_BUG, BATCH_BULK, "b"}};
    EACH_OF (cases, i) {
        g_autoptr(Backlog) backlog = backlog_new();
        arrive(backlog, 0, 0, 1, "abc");
        stop_after(assert_takes(backlog, BATCH_SHARED, 10, 0, "abc"), 1, cases[i].stall, 0);
        arrive(backlog, 0, 1, 2, "x");
        struct backlog_summary summary = backlog_summarise(backlog, 0);
        assert_int_equal(summary.held, cases[i].stall == STALL_BUG);

        finish(assert_takes(backlog, BATCH_SHARED, 10, LATER, "x"));
        assert_takes(backlog, cases[i].kind, 10, summary.next_retry - 1, "");
        finish(assert_takes(backlog, cases[i].kind, 10, summary.next_retry, cases[i].retried));
    }
}

static unsigned count_holds(const struct backlog *backlog, int64_t now)
{
    g_autoptr(GArray) holds = backlog_holds(backlog, now);
    return holds->len;
}

static void a_long_lock_is_a_hold_and_an_outage_is_not(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "a");
    stop_after(assert_takes(backlog, BATCH_SHARED, 10, 0, "a"), 0, STALL_TRANSIENT, 0);
    assert_int_equal(count_holds(backlog, LATER), 0);

    stop_after(assert_takes(backlog, BATCH_RETRY, 10, LATER, "a"), 0, STALL_LOCKED, LATER);

    assert_int_equal(count_holds(backlog, LATER + SECOND), 0);
    assert_int_equal(count_holds(backlog, 2 * LATER), 1);
}

static void an_error_that_lasts_is_tried_one_command_at_a_time(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "abc");
    struct batch *batch = assert_takes(backlog, BATCH_SHARED, 10, 0, "abc");
    batch->fault = (struct db_fault){DB_PASSING, "53200", .message = "out of memory"};
    stop_after(batch, 0, STALL_TRANSIENT, 0);

    finish(assert_takes(backlog, BATCH_RETRY, 10, LATER, "a"));
}

static void a_slow_station_shares_batches_again_once_one_passes_whole(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "abc");
    stop_after(assert_takes(backlog, BATCH_SHARED, 10, 0, "abc"), 0, STALL_SLOW, 0);
    struct batch *halved = assert_takes(backlog, BATCH_BULK, 1, LATER, "a");
    halved->fault.kind = DB_TIMED_OUT;
    finish(halved);

    finish(assert_takes(backlog, BATCH_BULK, 1, LATER, "b"));
    finish(assert_takes(backlog, BATCH_SHARED, 1, LATER, "c"));
}

static void a_command_with_more_chunks_keeps_its_place(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "Ab");

    stop_after(assert_takes(backlog, BATCH_BULK, 10, 0, "A"), 0, STALL_NONE, 0);

    assert_takes(backlog, BATCH_SHARED, 10, 0, "");
    finish(assert_takes(backlog, BATCH_BULK, 10, 0, "A"));
}

static void a_copy_of_a_waiting_command_takes_no_room(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    const struct record *first = arrive(backlog, 0, 0, 1, "ab");
    struct batch *batch = assert_takes(backlog, BATCH_SHARED, 1, 0, "a");

    arrive(backlog, 0, 1, 1, "ab");
    arrive(backlog, 0, 2, 1, "ba");

    assert_int_equal(backlog_bytes(backlog, 0), first->bytes);
    assert_non_null(first->tasks[0].copies);
    assert_null(first->tasks[0].copies->next); /* both came from one ingress */
    finish(batch);
    arrive(backlog, 0, 3, 1, "abc"); /* once it has an outcome, a copy is replayed like any other */
    arrive(backlog, 0, 4, 2, "b");
    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "bacb"));
    assert_int_equal(backlog_advance(backlog, 0), 5);
}

static void a_held_stations_records_are_skipped_and_read_again(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    size_t kept = arrive(backlog, 0, 0, 1, "a")->bytes;
    arrive(backlog, 0, 1, 1, "bc");
    arrive(backlog, 0, 2, 1, "d");
    assert_false(backlog_make_room(backlog, 0, 1, 0)); /* it is only busy, and not late */
    stop_after(assert_takes(backlog, BATCH_SHARED, 10, 0, "abcd"), 0, STALL_BUG, 0);

    assert_true(
        backlog_make_room(backlog, 0, 1, INT64_MAX)); /* though one record is more than that */
    arrive(backlog, 0, 3, 1, "e");
    assert_int_equal(backlog_bytes(backlog, 0), kept);
    arrive(backlog, 0, 4, 2, "x");
    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "x"));
    assert_null(backlog_take_reread(backlog, SIZE_MAX));
    finish(assert_takes(backlog, BATCH_BULK, 10, LATER, "a"));
    assert_int_equal(backlog_advance(backlog, 0), 1);

    struct reread *reread = backlog_take_reread(backlog, SIZE_MAX);
    assert_true(reread->from == 1 && reread->until == 4);
    arrive(backlog, 0, 5, 1, "f");
    g_ptr_array_add(reread->records, record_at(0, 1, 1, "bc"));
    g_ptr_array_add(reread->records, record_at(0, 2, 1, "d"));
    g_ptr_array_add(reread->records, record_at(0, 3, 1, "e"));
    reread->from = 4;
    backlog_return_reread(reread);
    finish(assert_takes(backlog, BATCH_SHARED, 10, LATER, "bcde"));
    assert_int_equal(backlog_advance(backlog, 0), 4);

    reread = backlog_take_reread(backlog, SIZE_MAX);
    g_ptr_array_add(reread->records, record_at(0, 5, 1, "f"));
    reread->from = reread->until;
    backlog_return_reread(reread);
    arrive(backlog, 0, 6, 1, "g");
    finish(assert_takes(backlog, BATCH_SHARED, 10, LATER, "fg"));
    assert_int_equal(backlog_advance(backlog, 0), 7);
}

static void a_record_of_replies_is_bounded_in_bytes(void **state G_GNUC_UNUSED)
{
    static uint8_t answer[8192];
    Sanad__Reply reply = SANAD__REPLY__INIT;
    reply.answer = (ProtobufCBinaryData){sizeof answer, answer};
    Sanad__Reply *replies[1024];
    EACH_OF (replies, i)
        replies[i] = &reply;

    assert_int_equal(replies_in_record(replies, 1024), 126);
    reply.answer.len = 60; /* a payment's */
    assert_int_equal(replies_in_record(replies, 1024), 1024);
}

static void
a_locked_station_is_queued_for_and_in_the_end_its_holder_is_suspected(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "a");
    struct batch *batch = assert_takes(backlog, BATCH_SHARED, 10, 0, "a");
    assert_int_equal(batch->locking, LOCK_IF_FREE);
    stop_after(batch, 0, STALL_LOCKED, 0);

    batch = assert_takes(backlog, BATCH_RETRY, 10, 0, "a");
    assert_int_equal(batch->locking, LOCK_SOON);
    stop_after(batch, 0, STALL_LOCKED, LATER);

    batch = assert_takes(backlog, BATCH_RETRY, 10, LATER, "a");
    assert_int_equal(batch->locking, LOCK_OR_END_HOLDER);
    finish(batch);
}

static void a_flooded_station_shares_no_batch(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "x");
    arrive(backlog, 0, 1, 2, "abcdefg");

    finish(assert_takes(backlog, BATCH_SHARED, 3, 0, "x"));
    arrive(backlog, 0, 2, 1, "z");
    struct batch *flood = assert_takes(backlog, BATCH_SHARED, 3, 0, "abc");
    finish(assert_takes(backlog, BATCH_SHARED, 3, 0, "z"));
    finish(flood);
}

static struct backlog *with_three_missed(void)
{
    struct backlog *backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "a");
    arrive(backlog, 0, 1, 2, "m");
    arrive(backlog, 0, 2, 3, "x");
    stop_after(assert_takes(backlog, BATCH_SHARED, 10, 0, "amx"), 0, STALL_LOCKED, 0);
    return backlog;
}

static void stations_that_were_missed_together_share_one_wait(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = with_three_missed();
    arrive(backlog, 0, 3, 4, "n");
    finish(assert_takes(backlog, BATCH_RETRY, 10, MILLISECOND, "amx"));
}

static void a_station_that_stays_locked_is_waited_for_alone(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = with_three_missed();
    stop_after(assert_takes(backlog, BATCH_RETRY, 10, 0, "amx"), 0, STALL_LOCKED, 0);

    struct batch *batch = assert_takes(backlog, BATCH_RETRY, 10, 0, "a");
    finish(assert_takes(backlog, BATCH_SHARED, 10, SECOND, "mx"));
    finish(batch);
}

static void a_close_runs_alone_in_its_place(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "aBc");
    assert_takes(backlog, BATCH_BULK, 10, 0, "");
    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "a"));
    arrive(backlog, 0, 1, 2, "x");

    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "x"));
    finish(assert_takes(backlog, BATCH_BULK, 10, 0, "B"));
    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "c"));
}

static void a_newer_command_holds_its_station_and_its_offset(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "abc")->tasks[1].task.alone = true;
    arrive(backlog, 0, 1, 2, "x");

    finish(assert_takes(backlog, BATCH_SHARED, 10, 0, "ax"));
    stop_after(assert_takes(backlog, BATCH_BULK, 10, 0, "b"), 0, STALL_NEWER, 0);

    for (enum batch_kind kind = BATCH_SHARED; kind < BATCH_KINDS; kind++)
        assert_takes(backlog, kind, 10, LATER, "");
    assert_int_equal(backlog_summarise(backlog, LATER).held, 1);
    assert_int_equal(backlog_advance(backlog, 0), -1);
}

static void each_record_of_an_unknown_station_is_orphaned_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(Backlog) backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "ab");
    arrive(backlog, 0, 1, 1, "c");

    assert_int_equal(
        stop_after(assert_takes(backlog, BATCH_SHARED, 10, 0, "abc"), 0, STALL_NO_STATION, 0), 2);
    assert_int_equal(backlog_advance(backlog, 0), 2);
}

static void a_batch_outlives_a_backlog_that_a_rebalance_dropped(void **state G_GNUC_UNUSED)
{
    struct backlog *backlog = backlog_new();
    arrive(backlog, 0, 0, 1, "ab");
    struct batch *batch = assert_takes(backlog, BATCH_SHARED, 1, 0, "a");

    backlog_unref(backlog);

    assert_string_equal(batch->tasks[0]->command->add_subscriber->name, "Ali");
    finish(batch);
}

TESTS(RUN(a_broken_command_leaves_its_neighbours_to_be_applied),
      RUN(a_station_keeps_its_order_and_is_in_one_batch_at_a_time),
      RUN(a_flooded_station_takes_turns_with_the_others),
      RUN(a_long_lock_is_a_hold_and_an_outage_is_not),
      RUN(a_copy_of_a_waiting_command_takes_no_room),
      RUN(a_command_with_more_chunks_keeps_its_place),
      RUN(an_error_that_lasts_is_tried_one_command_at_a_time),
      RUN(a_slow_station_shares_batches_again_once_one_passes_whole),
      RUN(a_held_stations_records_are_skipped_and_read_again),
      RUN(a_record_of_replies_is_bounded_in_bytes),
      RUN(offsets_move_only_up_to_the_oldest_unfinished_record),
      RUN(a_station_that_failed_pauses_and_then_resumes_alone),
      RUN(a_locked_station_is_queued_for_and_in_the_end_its_holder_is_suspected),
      RUN(stations_that_were_missed_together_share_one_wait),
      RUN(a_station_that_stays_locked_is_waited_for_alone), RUN(a_flooded_station_shares_no_batch),
      RUN(a_close_runs_alone_in_its_place), RUN(a_newer_command_holds_its_station_and_its_offset),
      RUN(each_record_of_an_unknown_station_is_orphaned_once),
      RUN(a_batch_outlives_a_backlog_that_a_rebalance_dropped))
