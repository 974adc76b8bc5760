/* What leaves Sanad for other systems: SMS records and the event log. */
#include "support/harness.h"

#include "notifications.pb-c.h"

static const Sanad__Sms *await_sms(const struct bookmark *mark, const char *id)
{
    const struct record *record = await_records(mark, id, 1).at;
    const Sanad__Sms *sms = decode(record, &sanad__sms__descriptor);
    assert_string_equal(record->key, id);
    assert_string_equal(sms->id, id);
    return sms;
}

static void an_invoice_and_a_payment_each_send_one_sms(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark("sanad.notifications.sms");
    given_tariff(station, 30);
    const char *ali = given_subscriber(station, 0);
    const char *invoice = given_invoice(station, given_meter(station, ali), 25);
    struct request voucher = cash_from(station, ali, 430);
    assert_int_equal(count_status(ask_all(copies_of(voucher, 5), 5, 5), 5, 201), 5);

    const Sanad__Sms *billed = await_sms(mark, text("invoice:%s:issued:v1", invoice));
    const Sanad__Sms *paid = await_sms(mark, text("payment:%s:received:v1", voucher.key));

    assert_string_equal(billed->station_id, station->id);
    assert_string_equal(billed->recipient, "+967771234567");
    assert_contains(billed->text, "750");
    assert_contains(paid->text, "430");
    assert_contains(paid->text, "320");
    assert_int_equal(records_since(mark, voucher.key).count, 1);
}

static void a_refusal_or_a_subscriber_without_a_phone_sends_none(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 100);
    const char *huda = assert_applied(post(station->manager, "/v1/subscribers",
                                           "{'name':'Huda','opening_balance':100}"))
                           ->key;

    assert_status(ask(cash_from(station, ali, 500)), 409);
    assert_applied(ask(cash_from(station, huda, 50)));

    assert_int_equal(rows_in(station, "sms"), 0);
}

static void the_sms_worker_catches_up_after_a_stop(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct bookmark *mark = bookmark("sanad.notifications.sms");
    stop("sms");
    const char *payment =
        assert_applied(ask(cash_from(station, given_subscriber(station, 100), 50)))->key;
    assert_int_equal(records_since(mark, payment).count, 0);

    start("sms");

    await_sms(mark, text("payment:%s:received:v1", payment));
}

static void events_are_published_in_commit_order_without_gaps(void **state G_GNUC_UNUSED)
{
    enum {
        WRITES = 60
    };
    const struct bookmark *mark = bookmark("sanad.events");
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 20);
    struct request writes[WRITES];
    for (size_t i = 0; i < WRITES; i += 2) {
        writes[i] = cash_from(station, ali, 1);
        writes[i + 1] = prepare(station->collector, "/v1/subscribers", "{'name':'House %zu'}", i);
    }
    assert_int_equal(count_status(ask_all(writes, WRITES, 8), WRITES, 201), 50);
    char **logged = lines_of(
        sql("SELECT number, type, subject_id FROM events WHERE station = %d ORDER BY number",
            station->number));
    assert_true(g_strv_length(logged) > WRITES);

    struct records published = await_records(mark, station->id, g_strv_length(logged));

    assert_int_equal(published.count, g_strv_length(logged));
    for (size_t i = 0; i < published.count; i++) {
        const Sanad__Event *event = decode(&published.at[i], &sanad__event__descriptor);
        assert_int_equal(published.at[i].partition, published.at[0].partition);
        assert_string_equal(event->id, text("%s:%zu", station->id, i + 1));
        assert_string_equal(
            text("%" G_GINT64_FORMAT "|%s|%s", event->number, event->type, event->subject_id),
            logged[i]);
    }
}

STORIES(STORY(an_invoice_and_a_payment_each_send_one_sms),
        STORY(a_refusal_or_a_subscriber_without_a_phone_sends_none),
        STORY(the_sms_worker_catches_up_after_a_stop),
        STORY(events_are_published_in_commit_order_without_gaps))
