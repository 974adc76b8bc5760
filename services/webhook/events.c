#include "webhook/events.h"

#include "api/render.h"
#include "base/times.h"
#include "core/decimal.h"
#include "notifications.pb-c.h"
#include "webhook.sql.h"

enum {
    NUMBER,
    TYPE,
    SUBJECT_ID,
    SUBSCRIBER_ID,
    RECORDED_AT,
    AMOUNT
};

struct event_id event_id(struct id_text station_id, int64_t number)
{
    struct event_id id;
    g_stpcpy(g_stpcpy(g_stpcpy(id.text, station_id.text), ":"), decimal_fixed(number, 0).text);
    return id;
}

static void publish_event(struct publisher *publisher, const struct event_range *range,
                          const PGresult *rows, int row)
{
    int64_t number = db_int(rows, row, NUMBER);
    struct event_id id = event_id(range->station_id, number);
    struct id_text subject = id_text(db_id(rows, row, SUBJECT_ID));
    struct id_text subscriber = id_text(db_id(rows, row, SUBSCRIBER_ID));
    struct time_text recorded_at = time_text(db_time(rows, row, RECORDED_AT));

    Sanad__Event event = SANAD__EVENT__INIT;
    event.id = id.text;
    event.station_id = (char *)range->station_id.text;
    event.number = number;
    event.type = (char *)db_text(rows, row, TYPE);
    event.subject_id = subject.text;
    event.subscriber_id = PQgetisnull(rows, row, SUBSCRIBER_ID) ? NULL : subscriber.text;
    event.recorded_at = recorded_at.text;
    publish(publisher, event.station_id, &event.base);
}

static void publish_events(G_GNUC_UNUSED void *unused, struct publisher *publisher,
                           const struct event_range *range, const PGresult *const *results)
{
    for (int row = 0; row < PQntuples(results[0]); row++)
        publish_event(publisher, range, results[0], row);
}

const struct relay event_relay = {"events", TOPIC_EVENTS, {SQL_EVENTS}, .publish = publish_events};

static void write_field(GString *out, const char *name, const char *text)
{
    render_name(out, name);
    render_plain(out, text);
}

void write_event_body(GString *out, const struct event_source *source, const PGresult *rows,
                      int row)
{
    g_string_assign(out, "{");
    write_field(out, "type", db_text(rows, row, TYPE));
    write_field(out, "timestamp", time_text(db_time(rows, row, RECORDED_AT)).text);
    g_string_append(out, ",\"data\":{");
    write_field(out, "station_id", source->station_id.text);
    render_name(out, "number");
    g_string_append(out, decimal_fixed(db_int(rows, row, NUMBER), 0).text);
    write_field(out, "subject_id", id_text(db_id(rows, row, SUBJECT_ID)).text);
    if (!PQgetisnull(rows, row, SUBSCRIBER_ID))
        write_field(out, "subscriber_id", id_text(db_id(rows, row, SUBSCRIBER_ID)).text);
    if (!PQgetisnull(rows, row, AMOUNT)) {
        write_field(out, "amount",
                    decimal_fixed(db_int(rows, row, AMOUNT), source->currency_digits).text);
        write_field(out, "currency", source->currency);
    }
    g_string_append(out, "}}");
}
