#include "sms/statuses.h"

#include "notifications.pb-c.h"
#include "service/metrics.h"
#include "sms.sql.h"

static const char *take_status(const void *record, struct db_rows *rows)
{
    static const char *const states[] = {"sent",    "delivered", "failed",
                                         "unknown", "withheld",  NULL};
    const Sanad__SmsStatus *status = record;
    struct id station_id;
    if (!id_parse(status->station_id, strlen(status->station_id), &station_id))
        return "station_id is not a UUID";
    if (!g_strv_contains(states, status->state))
        return "state is not sent, delivered, failed, unknown or withheld";
    DB_ADD_ROW(rows, db_text_param(status->id), db_id_param(station_id),
               db_int_param(status->number), db_text_param(status->state),
               db_text_param(status->reason));
    metric_add(METRIC_sms_reports_total, 1);
    return NULL;
}

const struct inbox_kind status_inbox = {TOPIC_SMS_STATUS, &sanad__sms_status__descriptor,
                                        take_status, SQL_TAKE_STATUSES};
