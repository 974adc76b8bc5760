/* `sanad dead-letters`. */
#include "support/harness.h"

static const char topic[] = "sanad.dead-letters";

static const char *next_letter(const struct bookmark *mark)
{
    const struct record *record = await_records(mark, "", 1).at;
    return text("%d:%" G_GINT64_FORMAT, record->partition, record->offset);
}

static const char *bury(const char *source, const char *bytes)
{
    const struct bookmark *mark = bookmark(topic);
    produce(source,
            (struct record){.key = "", .value = (const uint8_t *)bytes, .size = strlen(bytes)});
    return next_letter(mark);
}

static const struct answer *json_of(const char *arguments)
{
    struct answer *answer = keep_new(struct answer, 1);
    answer->request = text("sanad dead-letters %s --json", arguments);
    answer_set_body(answer, run_ok("%s", answer->request));
    return answer;
}

static const struct answer *shown(const char *letter)
{
    return json_of(text("show %s", letter));
}

static void assert_prints(const char *arguments, const char *expected)
{
    assert_string_equal(run_ok("sanad dead-letters %s", arguments), expected);
}

static void given_no_open_letter(void)
{
    run_ok("sanad dead-letters dismiss all --note 'From earlier tests'");
    assert_prints("", "No dead letter is open.\n");
    assert_true(fleet_figure("dead_letters_open") == 0);
}

/* As if a worker had been pointed at the wrong database for a moment. */
static const char *bury_for_want_of_its_station(const struct station *station,
                                                struct request voucher)
{
    const struct bookmark *mark = bookmark(topic);
    const char *restore =
        text("UPDATE stations SET id = '%s' WHERE station = %d", station->id, station->number);
    sql_afterwards("%s", restore);
    sql("UPDATE stations SET id = gen_random_uuid() WHERE station = %d", station->number);
    enqueue(voucher);
    const char *letter = next_letter(mark);
    sql("%s", restore);
    return letter;
}

static void a_replayed_letter_is_applied_once_however_often(void **state G_GNUC_UNUSED)
{
    given_no_open_letter();
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    assert_applied(ask(cash_from(station, ali, 100)));
    struct request voucher = cash_from(station, ali, 400);
    const char *letter = bury_for_want_of_its_station(station, voucher);

    assert_contains(run_ok("sanad dead-letters"), "the database has no such station");
    assert_field(json_of(""), "items.0.station_id", station->id);
    assert_field(shown(letter), "commands.0.key", voucher.key);
    assert_field(shown(letter), "commands.0.operation", "payment.take");
    assert_true(fleet_figure("dead_letters_open") == 1);

    const struct bookmark *mark = bookmark(commands_topic("payment"));
    assert_prints("replay all", "1 letter replayed.\n");
    assert_string_equal(await_outcome(station, voucher.key), "201|");
    assert_prints("replay all", "0 letters replayed.\n");
    assert_contains(run_ok("sanad dead-letters replay %s", letter), "was already replayed");
    assert_int_equal(records_since(mark, station->id).count, 1);

    sql("DELETE FROM closed_letters WHERE partition || ':' || \"offset\" = '%s'", letter);
    assert_prints("replay all", "1 letter replayed.\n");
    assert_field(ask(cash_from(station, ali, 1)), "balance", "499.00");
    assert_true(fleet_figure("dead_letters_open") == 0);
}

static void a_dismissed_letter_nags_no_more_and_keeps_its_note(void **state G_GNUC_UNUSED)
{
    given_no_open_letter();
    const char *older = bury(commands_topic("billing"), "\xff\x1b[2J");
    const char *newer = bury(commands_topic("billing"), "junk");

    assert_prints(text("dismiss %s --note 'A stray producer'", newer), "1 letter dismissed.\n");

    assert_field(assert_field(json_of(""), "items.0.letter", older), "items.1", NULL);
    assert_true(fleet_figure("dead_letters_open") == 1);
    assert_contains(json_of("--all")->body, "A stray producer");
    assert_field(assert_field(shown(newer), "state", "dismissed"), "value_base64", "anVuaw==");
    assert_contains(run_ok("sanad dead-letters dismiss %s --note Again", newer),
                    "already dismissed");
    assert_field(shown(newer), "note", "A stray producer");
}

static void a_letter_that_dies_again_comes_back_as_a_new_one(void **state G_GNUC_UNUSED)
{
    given_no_open_letter();
    const char *letter = bury("sanad.notifications.sms.status", "junk");
    run_ok("sanad dead-letters dismiss %s --note Hastily", letter);
    const struct bookmark *mark = bookmark(topic);

    assert_prints(text("replay %s", letter), "1 letter replayed.\n");

    const char *again = next_letter(mark);
    assert_field(assert_field(json_of(""), "items.0.letter", again), "items.1", NULL);
    assert_field(shown(again), "topic", "sanad.notifications.sms.status");
    assert_field(shown(letter), "state", "replayed");
}

static void what_was_closed_on_an_earlier_topic_hides_no_letter(void **state G_GNUC_UNUSED)
{
    given_no_open_letter();
    const char *letter = bury(commands_topic("billing"), "junk");
    run_ok("sanad dead-letters dismiss %s --note Junk", letter);

    sql("UPDATE closed_letters SET closed_at = '2020-01-01'"
        " WHERE partition || ':' || \"offset\" = '%s'",
        letter);

    assert_field(json_of(""), "items.0.letter", letter);
    assert_true(fleet_figure("dead_letters_open") == 1);
}

static void assert_refused(const char *arguments, int status, const char *reason)
{
    const struct output *output = run("sanad dead-letters %s", arguments);
    assert_int_equal(output->status, status);
    assert_contains(output->err, reason);
}

static void mistakes_are_named(void **state G_GNUC_UNUSED)
{
    given_no_open_letter();
    const char *stray = bury(topic, "\xffnot a letter");

    assert_refused("replay 17", 1, "like 3:17");
    assert_refused("replay 0:999999999", 1, "no such dead letter");
    assert_refused("show 9999:0", 1, "no such dead letter");
    assert_refused("replay", 2, "LETTER is required");
    assert_refused("dismiss all", 2, "--note is required");
    assert_refused("replay all", 1, "can only be dismissed");
    assert_field(shown(stray), "reason", "the record is not a sanad.DeadLetter message");
    given_no_open_letter();
}

STORIES(STORY(a_replayed_letter_is_applied_once_however_often),
        STORY(a_dismissed_letter_nags_no_more_and_keeps_its_note),
        STORY(a_letter_that_dies_again_comes_back_as_a_new_one),
        STORY(what_was_closed_on_an_earlier_topic_hides_no_letter), STORY(mistakes_are_named))
