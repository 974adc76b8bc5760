/* What is texted to whom and when, and what is known of it afterwards. */
#include "support/harness.h"

#include "commands.pb-c.h"
#include "notifications.pb-c.h"

#define SMS_TOPIC "sanad.notifications.sms"
#define STATUS_TOPIC "sanad.notifications.sms.status"

static const Sanad__Sms *await_sms(const struct bookmark *mark, const char *id_part)
{
    return decode(await_records(mark, id_part, 1).at, &sanad__sms__descriptor);
}

static const char *subscriber_with(const struct station *station, const char *phone, int debt)
{
    return assert_applied(post(station->manager, "/v1/subscribers",
                               "{'name':'Huda','phone':'%s','opening_balance':%d}", phone, debt))
        ->key;
}

static const char *pay(const struct station *station, const char *subscriber, int amount)
{
    return assert_applied(ask(cash_from(station, subscriber, amount)))->key;
}

static void set_for(const struct station *station, const char *subscriber, const char *what,
                    const char *body)
{
    assert_applied(
        post(station->manager, text("/v1/subscribers/%s/sms/%s", subscriber, what), "%s", body));
}

/* Such as "withheld paid,published", newest first. */
static const char *states_of(const struct station *station, const char *filter)
{
    json_t *items =
        json_at(assert_status(get(station->manager, "/v1/sms?%s", filter), 200)->json, "items");
    const char *states = "";
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *item = json_array_get(items, i);
        const char *reason = json_string_value(json_at(item, "reason"));
        states = text("%s%s%s%s", states, i == 0 ? "" : ",", json_field(item, "state"),
                      reason == NULL ? "" : text(" %s", reason));
    }
    return states;
}

#define await_states(station, filter, expected) \
    eventually(g_str_equal(states_of(station, filter), expected))

/* Between two times that are these many hours from now, in Aden. */
static void set_quiet_hours(const struct station *station, int from, int until)
{
    int64_t hour = g_get_real_time() / G_TIME_SPAN_HOUR + 3;
    assert_applied(post(station->manager, "/v1/sms/settings",
                        "{'quiet_from':'%02d:00','quiet_until':'%02d:00'}",
                        (int)((hour + from) % 24), (int)((hour + until) % 24)));
}

static void end_quiet_hours(const struct station *station)
{
    assert_applied(
        post(station->manager, "/v1/sms/settings", "{'quiet_from':'','quiet_until':''}"));
}

static void each_occasion_is_worded_in_the_subscribers_language(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark(SMS_TOPIC);
    given_tariff(station, 30);
    const char *huda = subscriber_with(station, "٠٧٧١٢٣٤٥٦٧", 0);
    const char *invoice = given_invoice(station, given_meter(station, huda), 25);
    const Sanad__Sms *billed = await_sms(mark, invoice);
    assert_string_equal(billed->recipient, "+967771234567");
    assert_string_equal(billed->text, "A station - صدرت فاتورتك بمبلغ 750 YER - المستحق عليك 750");
    assert_string_equal(billed->subscriber_id, huda);
    assert_string_equal(billed->encoding, "ucs2");

    set_for(station, huda, "language", "{'language':'en'}");
    const char *payment = pay(station, huda, 50);
    const Sanad__Sms *paid = await_sms(mark, payment);
    assert_string_equal(paid->text, "A station: we received 50 YER. You owe 700.");
    assert_string_equal(paid->encoding, "gsm7");
    assert_int_equal(paid->segments, 1);

    assert_applied(post(station->manager, text("/v1/invoices/%s/void", invoice), "{'reason':'x'}"));
    assert_string_equal(await_sms(mark, text("invoice:%s:voided:v1", invoice))->text,
                        "A station: your bill of 750 YER is cancelled. Your credit is 50.");
    assert_applied(
        post(station->manager, text("/v1/payments/%s/reverse", payment), "{'reason':'x'}"));
    assert_string_equal(await_sms(mark, text("payment:%s:reversed:v1", payment))->text,
                        "A station: your payment of 50 YER is reversed. You owe 0.");
    await_states(station, "", "published,published,published,published");
    assert_int_equal(rows_in(station, "sms_states"), 0);
}

static const struct answer *save_template(const struct member *as, const char *words)
{
    return post(as, "/v1/sms/templates", "{'occasion':'payment','language':'en','text':'%s'}",
                words);
}

static void a_stations_template_is_checked_used_and_restored(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark(SMS_TOPIC);
    const char *huda = subscriber_with(station, "771234567", 100);
    assert_problem(save_template(station->manager, "{reading}"), 422, "TEMPLATE_INVALID");
    assert_problem(save_template(station->manager, repeated("س", 501)), 422, "FIELD_TOO_LONG");
    assert_problem(save_template(station->collector, "Thanks"), 403, "FORBIDDEN");
    assert_field(save_template(station->manager, repeated("س", 135)), "segments", "3");

    assert_field(save_template(station->manager, "Thanks, {name}: {amount}"), "preview",
                 "Thanks, Fatima Saleh: 12500");
    assert_applied(post(station->manager, "/v1/sms/settings", "{'language':'en'}"));
    assert_string_equal(await_sms(mark, pay(station, huda, 10))->text, "Thanks, Huda: 10");
    assert_field(get(station->manager, "/v1/sms/templates"), "items.5.is_default", "false");

    assert_applied(save_template(station->manager, ""));
    assert_contains(await_sms(mark, pay(station, huda, 10))->text, "we received 10");
    assert_field(get(station->manager, "/v1/sms/templates"), "items.5.is_default", "true");
}

static void a_bad_number_keeps_the_subscriber_and_is_listed(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark(SMS_TOPIC);
    subscriber_with(station, "00967 77 123 4567", 0);
    const char *huda = subscriber_with(station, "77123", 100);
    eventually(field(get(station->manager, "/v1/sms/bad-numbers"), "items.0") != NULL);
    assert_field(assert_field(get(station->manager, "/v1/sms/bad-numbers"), "items.0.id", huda),
                 "items.1", NULL);
    assert_field(get(station->collector, "/v1/subscribers/%s/sms", huda), "bad_number", "true");

    const char *payment = pay(station, huda, 10);
    await_states(station, "state=withheld", "withheld bad_number");
    assert_int_equal(records_since(mark, payment).count, 0);

    assert_applied(
        post(station->manager, text("/v1/subscribers/%s/edit", huda), "{'phone':'731234567'}"));
    assert_field(get(station->manager, "/v1/sms/bad-numbers"), "items", "[]");
    assert_string_equal(await_sms(mark, pay(station, huda, 10))->recipient, "+967731234567");
}

static void one_who_opts_out_gets_nothing_until_they_opt_in(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 100);
    assert_problem(post(station->manager, text("/v1/subscribers/%s/sms/opt-out", new_key()), "{}"),
                   404, "SUBSCRIBER_NOT_FOUND");
    set_for(station, ali, "opt-out", "{}");
    set_for(station, ali, "language", "{'language':'en'}");
    pay(station, ali, 10);
    await_states(station, "", "withheld opted_out");
    assert_field(get(station->manager, "/v1/sms/opt-outs"), "items.0.id", ali);

    set_for(station, ali, "opt-in", "{}");
    pay(station, ali, 10);
    await_states(station, text("subscriber_id=%s", ali), "published,withheld opted_out");
}

static void quiet_hours_hold_one_stations_messages(void **state G_GNUC_UNUSED)
{
    const struct station *asleep = new_station();
    const struct station *awake = new_station();
    const struct bookmark *mark = bookmark(SMS_TOPIC);
    assert_problem(post(asleep->manager, "/v1/sms/settings", "{'quiet_from':'22:00'}"), 422,
                   "FIELD_MISSING");
    assert_problem(
        post(asleep->manager, "/v1/sms/settings", "{'quiet_from':'24:00','quiet_until':'07:00'}"),
        422, "QUIET_HOURS_INVALID");
    set_quiet_hours(asleep, 0, 2); /* in UTC, it would be the other way round */
    set_quiet_hours(awake, -3, -1);

    const char *held = pay(asleep, given_subscriber(asleep, 100), 10);
    const Sanad__Sms *sent = await_sms(mark, pay(awake, given_subscriber(awake, 100), 10));

    assert_sql("t", "SELECT now() < '%s' AND timestamptz '%s' - '%s' = '2 hours'", sent->quiet_from,
               sent->quiet_until, sent->quiet_from);
    assert_string_equal(states_of(asleep, "state=queued"), "queued");
    assert_field(get(asleep->manager, "/v1/sms/settings"), "quiet_now", "true");
    end_quiet_hours(asleep);
    assert_null(await_sms(mark, held)->quiet_from);
}

static void quiet_hours_cross_midnight_and_a_change_of_clocks(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {{"2026-03-28 19:59Z", "28 22:00|29 06:00"},
                                           {"2026-03-28 23:00Z", "28 22:00|29 06:00"},
                                           {"2026-03-29 05:59Z", "28 22:00|29 06:00"},
                                           {"2026-03-29 06:00Z", "29 21:00|30 06:00"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_sql(cases[i][1],
                   "SELECT to_char(starts_at AT TIME ZONE 'UTC', 'DD HH24:MI'),"
                   "       to_char(ends_at AT TIME ZONE 'UTC', 'DD HH24:MI')"
                   " FROM quiet_hours('22:00', '07:00', 'Europe/London', '%s')",
                   cases[i][0]);
}

static void a_bill_voided_before_it_went_out_is_never_mentioned(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark(SMS_TOPIC);
    given_tariff(station, 30);
    const char *meter = given_meter(station, given_subscriber(station, 0));
    set_quiet_hours(station, 0, 2);
    const char *wrong = given_invoice(station, meter, 250);
    const char *right =
        assert_applied(post(station->manager, text("/v1/invoices/%s/correct", wrong),
                            "{'reading':25,'reason':'a slip'}"))
            ->key;
    end_quiet_hours(station);

    assert_contains(await_sms(mark, right)->text, " 750 ");
    await_states(station, "", "published,withheld voided,withheld voided");

    /* The same, when a round ends between the two. */
    sql("WITH void AS (DELETE FROM sms_states WHERE station = %d AND event = (SELECT max(event)"
        " FROM sms_states WHERE station = %d) RETURNING station, event) UPDATE relay_cursors c"
        " SET position = event - 1 FROM void WHERE c.station = void.station AND relay = 'sms'",
        station->number, station->number);
    await_states(station, "", "published,withheld voided,withheld voided");
    assert_int_equal(records_since(mark, wrong).count, 0);
}

static void a_bill_that_a_dead_relay_published_is_followed_by_its_void(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark(SMS_TOPIC);
    given_tariff(station, 30);
    const char *bill =
        given_invoice(station, given_meter(station, given_subscriber(station, 0)), 25);
    await_sms(mark, bill);
    stop("sms");
    /* As if it had died before it moved the cursor. */
    sql("UPDATE relay_cursors SET position = 0 WHERE station = %d AND relay = 'sms'",
        station->number);

    assert_applied(post(station->manager, text("/v1/invoices/%s/void", bill), "{'reason':'x'}"));
    start("sms");

    await_sms(mark, text("invoice:%s:voided:v1", bill));
    await_states(station, "", "published,published");
}

static void a_reminder_run_texts_each_who_still_owes_once(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark(SMS_TOPIC);
    const char *owes = given_subscriber(station, 500);
    const char *pays_some = given_subscriber(station, 500);
    const char *pays_all = given_subscriber(station, 500);
    given_subscriber(station, 99);
    subscriber_with(station, "", 500);
    set_quiet_hours(station, 0, 2);
    struct request run = prepare(station->manager, "/v1/sms/reminders", "{'minimum_balance':100}");
    assert_int_equal(count_status(ask_all(copies_of(run, 5), 5, 5), 5, 201), 5);
    assert_field(get(station->manager, "/v1/sms/reminders/%s", run.key), "states.queued", "3");
    pay(station, pays_some, 150);
    pay(station, pays_all, 500);

    end_quiet_hours(station);

    assert_contains(await_sms(mark, text("reminder:%s:%s:v1", run.key, owes))->text, " 500 ");
    assert_contains(await_sms(mark, text("reminder:%s:%s:v1", run.key, pays_some))->text, " 350 ");
    await_states(station, text("source_id=%s&subscriber_id=%s", run.key, pays_all),
                 "withheld paid");
    assert_int_equal(records_since(mark, run.key).count, 2);
    await_states(station, text("subscriber_id=%s", owes), "published");
    await_states(station, text("subscriber_id=%s", pays_some), "published,published");
    await_states(station, text("subscriber_id=%s&state=withheld", pays_all), "withheld paid");
    assert_int_equal(strlen(states_of(station, text("source_id=%s", run.key))),
                     strlen("published,published,withheld paid"));
    assert_field(get(station->manager, "/v1/sms/reminders/%s", run.key), "states.published", "2");
    assert_field(get(station->manager, "/v1/sms/reminders"), "items.0.debtors", "3");
    assert_books_sound(station);
}

static void report(const Sanad__Sms *sms, const char *id, const char *state)
{
    Sanad__SmsStatus status = SANAD__SMS_STATUS__INIT;
    status.id = (char *)id;
    status.station_id = sms->station_id;
    status.number = sms->number;
    status.state = (char *)state;
    uint8_t bytes[256];
    produce(STATUS_TOPIC, (struct record){.key = id,
                                          .value = bytes,
                                          .size = sanad__sms_status__pack(&status, bytes)});
}

static void a_repeated_or_late_report_changes_nothing(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark(SMS_TOPIC);
    const struct bookmark *dead = bookmark("sanad.dead-letters");
    const char *ali = given_subscriber(station, 100);
    const Sanad__Sms *first = await_sms(mark, pay(station, ali, 1));
    const Sanad__Sms *last = await_sms(mark, pay(station, ali, 2));
    report(first, "another message", "failed");
    report(first, first->id, "sent");
    await_states(station, "", "published,sent");
    report(first, first->id, "delivered");
    await_states(station, "", "published,delivered");
    const char *before = get(station->manager, "/v1/sms?state=delivered")->body;

    static const char *const late[] = {"sent", "delivered", "failed", "unknown", "eaten"};
    for (size_t i = 0; i < G_N_ELEMENTS(late); i++)
        report(first, first->id, late[i]);
    produce(STATUS_TOPIC, (struct record){.key = "", .value = (uint8_t *)"junk", .size = 4});
    report(last, last->id, "failed");
    report(last, last->id, "sent");

    await_states(station, "", "failed,delivered");
    assert_string_equal(get(station->manager, "/v1/sms?state=delivered")->body, before);
    const Sanad__DeadLetter *letter =
        decode(await_records(dead, STATUS_TOPIC, 2).at, &sanad__dead_letter__descriptor);
    assert_contains(letter->reason, "state");
}

STORIES(STORY(each_occasion_is_worded_in_the_subscribers_language),
        STORY(a_stations_template_is_checked_used_and_restored),
        STORY(a_bad_number_keeps_the_subscriber_and_is_listed),
        STORY(one_who_opts_out_gets_nothing_until_they_opt_in),
        STORY(quiet_hours_hold_one_stations_messages),
        STORY(quiet_hours_cross_midnight_and_a_change_of_clocks),
        STORY(a_bill_voided_before_it_went_out_is_never_mentioned),
        STORY(a_bill_that_a_dead_relay_published_is_followed_by_its_void),
        STORY(a_reminder_run_texts_each_who_still_owes_once),
        STORY(a_repeated_or_late_report_changes_nothing))
