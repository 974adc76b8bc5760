#include "webhook/events.h"

#include "base/decimal.h"
#include "base/times.h"
#include "notifications.pb-c.h"
#include "webhook.sql.h"

static void publish_event(struct publisher *publisher, const struct relay_station *station,
                          const PGresult *rows, int row)
{
    int64_t number = db_int(rows, row, 0);
    g_autofree char *id = g_strconcat(station->id.text, ":", decimal_fixed(number, 0).text, NULL);
    struct id_text subject = id_text(db_id(rows, row, 2));
    struct id_text subscriber = id_text(db_id(rows, row, 3));
    struct time_text recorded_at = time_text(db_time(rows, row, 4));

    Sanad__Event event = SANAD__EVENT__INIT;
    event.id = id;
    event.station_id = (char *)station->id.text;
    event.number = number;
    event.type = (char *)db_text(rows, row, 1);
    event.subject_id = subject.text;
    event.subscriber_id = PQgetisnull(rows, row, 3) ? NULL : subscriber.text;
    event.recorded_at = recorded_at.text;
    publish(publisher, event.station_id, &event.base);
}

const struct relay event_relay = {"events", TOPIC_EVENTS, SQL_EVENTS, publish_event};
