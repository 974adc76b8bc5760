/* sanad-sms-gateway, against real Kannel and, for what Kannel cannot be made to do, a listener. */
#include "integration/test_gateway/kannel.h"
#include "integration/test_gateway/offsets.h"
#include "support/harness.h"
#include "support/receiver.h"

#include "base/times.h"
#include "notifications.pb-c.h"

#define SMS_TOPIC "sanad.notifications.sms"
#define STATUS_TOPIC "sanad.notifications.sms.status"
#define GATEWAYS "sanad-sms-gateway"
#define ALI "+967771234567"

/* Other tests' messages would otherwise be sent first. */
static void skip_earlier_messages(void)
{
    needs_apache_kafka();
    eventually(metric("sms", "sanad_relay_backlog_events") == 0);
    move_group(GATEWAYS, topic_ends(SMS_TOPIC));
    sql("DELETE FROM gateway_messages WHERE state = 'waiting'");
}

/* `place` is how many extra services the story has started before it. */
static const struct extra *start_gateway(int place, const char *kannel_url, const char *settings)
{
    return start_extra("sms-gateway", text("SANAD_KANNEL_URL='%s' SANAD_REPORT_LISTEN=127.0.0.1:%d"
                                           " SANAD_REPORT_KEY=a-key-for-the-tests %s",
                                           kannel_url, api_port() + 10 + 2 * place, settings));
}

static const char *sms_field(const struct station *station, const char *source, const char *name)
{
    const char *found =
        field(get(station->manager, "/v1/sms?source_id=%s", source), text("items.0.%s", name));
    return found != NULL ? found : "";
}

#define await_state(station, source, state) \
    eventually(g_str_equal(sms_field(station, source, "state"), state))

static int64_t count_in(const struct station *station, const char *states)
{
    return sql_number("SELECT count(*) FROM sms_states WHERE station = %d AND state = ANY ('{%s}')",
                      station->number, states);
}

/* Each payment's text is its amount and nothing else. */
static const struct station *station_that_texts_amounts(void)
{
    const struct station *station = new_station();
    assert_applied(post(station->manager, "/v1/sms/templates",
                        "{'occasion':'payment','language':'ar','text':'{amount}'}"));
    return station;
}

static void pay_each_amount(const struct station *station, const char *subscriber, int first,
                            int last)
{
    size_t count = (size_t)(last - first) + 1;
    struct request *payments = keep_new(struct request, count);
    for (size_t i = 0; i < count; i++)
        payments[i] = cash_from(station, subscriber, first + (int)i);
    assert_int_equal(count_status(ask_all(payments, count, 8), count, 201), count);
}

/* Each to a phone of its own, since one phone's texts leave one at a time. */
static void text_many(const struct station *station, int count)
{
    for (int i = 0; i < count; i++) {
        const struct answer *added =
            assert_applied(post(station->manager, "/v1/subscribers",
                                "{'name':'Huda','phone':'771200%03d','opening_balance':1}", i));
        assert_applied(ask(cash_from(station, added->key, 1)));
    }
}

static void await_arrivals(const struct station *station, int count)
{
    eventually(sql_number("SELECT count(*) FROM gateway_messages WHERE station_id = '%s'",
                          station->id) == count);
}

/* The gateway claims nothing until `resume_sending`, though messages still arrive. */
static PGconn *hold_sending(void)
{
    PGconn *session = session_as("sms-gateway");
    sql_in(session, "BEGIN; SELECT pg_advisory_xact_lock(1396788805, 0)");
    return session;
}

static void resume_sending(PGconn *session)
{
    eventually(!sql_finds("SELECT FROM gateway_messages WHERE state = 'waiting' AND due_at > now()"
                          " AND quiet_from IS NULL"));
    sql_in(session, "COMMIT");
}

static void a_three_part_arabic_invoice_arrives_whole_and_is_delivered(void **state G_GNUC_UNUSED)
{
    skip_earlier_messages();
    const struct extra *gateway = start_gateway(0, start_kannel(), "");
    const struct station *station = new_station();
    assert_applied(post(
        station->manager, "/v1/sms/templates", "{'occasion':'invoice','language':'ar','text':'%s'}",
        "عزيزنا {name}، صدرت فاتورتك رقم {number}. القراءة السابقة {previous_reading}"
        " والحالية {reading}، والاستهلاك {consumption} كيلوواط ساعة. المبلغ {amount}"
        " ريال. نرجو السداد خلال أسبوع (100% + & شكرًا)."));
    given_tariff(station, 30);

    const char *invoice =
        given_invoice(station, given_meter(station, given_subscriber(station, 0)), 25);

    await_state(station, invoice, "delivered");
    eventually(texts_for(ALI)[0] != NULL);
    assert_string_equal(texts_for(ALI)[0],
                        "3 parts: عزيزنا Ali، صدرت فاتورتك رقم 1. القراءة السابقة 0 والحالية 25، "
                        "والاستهلاك 25 كيلوواط ساعة. المبلغ 750 ريال. نرجو السداد خلال أسبوع "
                        "(100% + & شكرًا).");
    assert_null(texts_for(ALI)[1]);
    assert_status(ask((struct request){.server = gateway->url, .path = "/YQ==/00/2"}), 404);
}

static void crashes_and_rewinds_send_no_message_twice(void **state G_GNUC_UNUSED)
{
    enum {
        MESSAGES = 120
    };
    skip_earlier_messages();
    const rd_kafka_topic_partition_list_t *first_messages = topic_ends(SMS_TOPIC);
    const rd_kafka_topic_partition_list_t *first_statuses = topic_ends(STATUS_TOPIC);
    const char *kannel = start_kannel();
    const struct extra *doomed = start_gateway(0, kannel, "SANAD_KANNEL_TIMEOUT_S=3");
    const struct station *station = station_that_texts_amounts();
    const char *ali = given_subscriber(station, 100000);
    pay_each_amount(station, ali, 1, MESSAGES / 2);
    eventually(g_strv_length(texts_for(ALI)) >= 10);

    crash(doomed->name);
    assert_int_not_equal(exit_status_of(doomed), 0);
    crash("sms");
    pay_each_amount(station, ali, MESSAGES / 2 + 1, MESSAGES);
    sql("UPDATE relay_cursors SET position = 0, leased_until = now() WHERE station = %d"
        " AND relay = 'sms'",
        station->number);
    move_group(GATEWAYS, first_messages);
    move_group("sanad-sms", first_statuses);
    start("sms");
    start_gateway(1, kannel, "SANAD_SMS_RATE=500");
    start_gateway(2, kannel, "SANAD_SMS_RATE=500");

    /* A report for the dead gateway's address is lost, and what it had in hand is unknown. */
    eventually(count_in(station, "sent,delivered,unknown") == MESSAGES);
    eventually(has_caught_up(GATEWAYS, SMS_TOPIC));
    eventually(g_strv_length(texts_for(ALI)) >= count_in(station, "sent,delivered"));
    bool arrived[MESSAGES + 1] = {false};
    for (char **each = texts_for(ALI); *each != NULL; each++) {
        int64_t amount = g_ascii_strtoll(*each, NULL, 10);
        assert_that(!arrived[amount], "the text \"%s\" arrived twice", *each);
        arrived[amount] = true;
    }
    assert_in_range(count_in(station, "unknown"), 0, 32);
    assert_sql("1", "SELECT max(attempts) FROM gateway_messages WHERE station_id = '%s'",
               station->id);
}

static void a_timeout_is_unknown_and_only_a_refusal_is_tried_again(void **state G_GNUC_UNUSED)
{
    skip_earlier_messages();
    struct receiver *kannel = new_receiver();
    answer_with(kannel, "&text=1&", NEVER_ANSWER, NULL);
    answer_with(kannel, "&text=2&", 503, NULL);
    answer_with(kannel, "&text=3&", 400, NULL);
    start_gateway(0, receiver_url("/send?from=Sanad"),
                  "SANAD_KANNEL_TIMEOUT_S=2 SANAD_SMS_ATTEMPTS=2 SANAD_KANNEL_MAX_PARTS=2");
    const struct station *station = station_that_texts_amounts();
    const char *ali = given_subscriber(station, 100);
    assert_applied(post(station->manager, "/v1/sms/templates",
                        "{'occasion':'reminder','language':'ar','text':'%s'}", repeated("س", 135)));

    const char *unanswered = assert_applied(ask(cash_from(station, ali, 1)))->key;
    const char *put_off = assert_applied(ask(cash_from(station, ali, 2)))->key;
    const char *refused = assert_applied(ask(cash_from(station, ali, 3)))->key;
    const char *too_long = assert_applied(post(station->manager, "/v1/sms/reminders", "{}"))->key;

    await_state(station, unanswered, "unknown");
    await_state(station, put_off, "failed");
    await_state(station, refused, "failed");
    await_state(station, too_long, "failed");
    assert_contains(sms_field(station, put_off, "reason"), "503");
    assert_int_equal(count_received(kannel, "&text=1&"), 1);
    assert_int_equal(count_received(kannel, "&text=2&"), 2);
    assert_int_equal(count_received(kannel, "&text=3&"), 1);
    assert_int_equal(count_received(kannel, "/send"), 4);
}

static void what_became_moot_while_it_waited_is_not_sent(void **state G_GNUC_UNUSED)
{
    skip_earlier_messages();
    struct receiver *kannel = new_receiver();
    start_gateway(0, receiver_url("/send?from=Sanad"), "");
    const struct station *station = station_that_texts_amounts();
    given_tariff(station, 30);
    const char *pays_some = given_subscriber(station, 100);
    const char *misbilled = given_subscriber(station, 0);
    given_subscriber(station, 200); /* with the same phone */
    const char *meter = given_meter(station, misbilled);
    const char *told = given_invoice(station, meter, 25);
    await_state(station, told, "sent");
    PGconn *hold = hold_sending();
    const char *untold = given_invoice(station, meter, 30);
    const char *run = assert_applied(post(station->manager, "/v1/sms/reminders", "{}"))->key;
    await_arrivals(station, 5);

    assert_applied(post(station->manager, text("/v1/invoices/%s/void", untold), "{'reason':'x'}"));
    assert_applied(post(station->manager, text("/v1/invoices/%s/void", told), "{'reason':'x'}"));
    assert_applied(ask(cash_from(station, pays_some, 40)));
    await_arrivals(station, 8);
    resume_sending(hold);

    eventually(count_in(station, "sent") == 4 && count_in(station, "withheld") == 4);
    assert_int_equal(count_received(kannel, "/send"), 4);
    assert_int_equal(count_received(kannel, "%20750%20"), 2);
    assert_int_equal(count_received(kannel, "&text=40&"), 1);
    assert_int_equal(count_received(kannel, "%20200%20"), 1);
    assert_string_equal(sms_field(station, untold, "reason"), "voided");
    assert_field(get(station->manager, "/v1/sms?source_id=%s&subscriber_id=%s", run, misbilled),
                 "items.0.reason", "outdated");
}

static void one_phones_texts_leave_in_order_through_a_retry(void **state G_GNUC_UNUSED)
{
    enum {
        TEXTS = 12
    };
    skip_earlier_messages();
    struct receiver *kannel = new_receiver();
    answer_with(kannel, "&text=2&", 503, NULL);
    start_gateway(0, receiver_url("/send?from=Sanad"), "SANAD_SMS_RATE=500");
    const struct station *station = station_that_texts_amounts();
    const char *ali = given_subscriber(station, 1000);
    PGconn *hold = hold_sending();
    for (int amount = 1; amount <= TEXTS; amount++)
        assert_applied(ask(cash_from(station, ali, amount)));
    await_arrivals(station, TEXTS);
    resume_sending(hold);

    eventually(count_received(kannel, "&text=2&") > 0);
    answer_with(kannel, "&text=2&", 202, NULL);

    eventually(count_in(station, "sent") == TEXTS);
    int64_t last = 0;
    for (const struct received *const *each = received_at(kannel, "/send"); *each != NULL; each++) {
        int64_t amount =
            g_ascii_strtoll(strstr((*each)->uri, "&text=") + strlen("&text="), NULL, 10);
        assert_that(amount >= last, "%s came after a later text", (*each)->uri);
        last = amount;
    }
}

static void a_corrupt_message_stops_no_other_stations(void **state G_GNUC_UNUSED)
{
    skip_earlier_messages();
    new_receiver();
    start_gateway(0, receiver_url("/send?from=Sanad"), "");
    const struct station *stations[] = {new_station(), new_station(), new_station()};
    PGconn *hold = hold_sending();
    for (size_t i = 0; i < G_N_ELEMENTS(stations); i++) {
        text_many(stations[i], 1);
        await_arrivals(stations[i], 1);
    }
    sql_afterwards("ALTER TABLE gateway_messages DISABLE ROW LEVEL SECURITY;"
                   "DROP POLICY anyone ON gateway_messages");
    sql("CREATE POLICY anyone ON gateway_messages USING (true);"
        "ALTER TABLE gateway_messages ENABLE ROW LEVEL SECURITY");
    corrupt_rows("gateway_messages", text("station_id = '%s'", stations[1]->id));

    resume_sending(hold);

    eventually(count_in(stations[0], "sent") == 1 && count_in(stations[2], "sent") == 1);
    assert_sql("waiting", "SELECT state FROM gateway_messages WHERE station_id = '%s'",
               stations[1]->id);
    mend_rows();
    eventually(count_in(stations[1], "sent") == 1);
}

static void one_stations_backlog_does_not_hold_up_another(void **state G_GNUC_UNUSED)
{
    enum {
        BACKLOG = 50
    };
    skip_earlier_messages();
    struct receiver *kannel = new_receiver();
    start_gateway(0, receiver_url("/send?from=Sanad"), "");
    const struct station *busy = station_that_texts_amounts();
    const struct station *other = station_that_texts_amounts();
    PGconn *hold = hold_sending();
    text_many(busy, BACKLOG);
    await_arrivals(busy, BACKLOG);
    assert_applied(ask(cash_from(other, given_subscriber(other, 7), 7)));
    await_arrivals(other, 1);
    resume_sending(hold);

    eventually(count_received(kannel, "/send") == BACKLOG + 1);
    const struct received *const *calls = received_at(kannel, "/send");
    size_t place = 0;
    while (strstr(calls[place]->uri, "&text=7&") == NULL)
        place++;
    assert_in_range(place, 0, BACKLOG / 2);
}

static void two_stations_may_share_an_id_and_a_sick_kannel_spends_few(void **state G_GNUC_UNUSED)
{
    skip_earlier_messages();
    struct receiver *kannel = new_receiver();
    start_gateway(0, receiver_url("/send?from=Sanad"), "SANAD_KANNEL_TIMEOUT_S=2");
    const char *key = new_key();
    const struct station *station = NULL;
    for (int i = 0; i < 2; i++) {
        station = station_that_texts_amounts();
        assert_applied(ask(with_key(cash_from(station, given_subscriber(station, 9), 1), key)));
        await_state(station, key, "sent");
    }

    answer_with(kannel, "/send", 502, NULL);
    text_many(station, 60);

    eventually(count_in(station, "unknown") >= 3);
    assert_in_range(count_received(kannel, "/send"), 5, 45);
}

static void produce_in_quiet_hours(const struct station *station, const char *id)
{
    int64_t yesterday = g_get_real_time() - G_TIME_SPAN_DAY;
    struct time_text from = time_text(yesterday - G_TIME_SPAN_HOUR);
    struct time_text until = time_text(yesterday + G_TIME_SPAN_HOUR);
    Sanad__Sms sms = SANAD__SMS__INIT;
    sms.id = (char *)id;
    sms.station_id = (char *)station->id;
    sms.recipient = ALI;
    sms.text = "asleep";
    sms.quiet_from = from.text;
    sms.quiet_until = until.text;
    uint8_t bytes[256];
    produce(SMS_TOPIC,
            (struct record){.key = id, .value = bytes, .size = sanad__sms__pack(&sms, bytes)});
}

static void gateways_share_one_rate_and_keep_quiet_hours(void **state G_GNUC_UNUSED)
{
    skip_earlier_messages();
    struct receiver *kannel = new_receiver();
    start_gateway(0, receiver_url("/send?from=Sanad"), "SANAD_SMS_RATE=20");
    start_gateway(1, receiver_url("/send?from=Sanad"), "SANAD_SMS_RATE=20");
    const struct station *station = station_that_texts_amounts();
    const char *held = new_key();
    produce_in_quiet_hours(station, held);
    eventually(sql_finds("SELECT FROM gateway_messages WHERE id ~ '%s' AND attempts = 0"
                         " AND due_at - now() BETWEEN '50 minutes' AND '1 hour'",
                         held));
    int64_t began = g_get_monotonic_time();

    text_many(station, 44);

    /* A second's wait, a burst of four, and then the rate. A slow machine cannot fail this. */
    eventually(count_received(kannel, "/send") == 44);
    assert_true(g_get_monotonic_time() - began >= 3 * SECOND);
    eventually(count_in(station, "sent") == 44);
    assert_int_equal(count_received(kannel, "asleep"), 0);
}

STORIES(STORY(a_three_part_arabic_invoice_arrives_whole_and_is_delivered),
        STORY(crashes_and_rewinds_send_no_message_twice),
        STORY(a_timeout_is_unknown_and_only_a_refusal_is_tried_again),
        STORY(what_became_moot_while_it_waited_is_not_sent),
        STORY(one_phones_texts_leave_in_order_through_a_retry),
        STORY(one_stations_backlog_does_not_hold_up_another),
        STORY(a_corrupt_message_stops_no_other_stations),
        STORY(two_stations_may_share_an_id_and_a_sick_kannel_spends_few),
        STORY(gateways_share_one_rate_and_keep_quiet_hours))
