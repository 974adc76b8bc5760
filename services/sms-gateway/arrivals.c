#include "sms-gateway/arrivals.h"

#include "base/times.h"
#include "notifications.pb-c.h"
#include "sms-gateway.sql.h"

enum {
    LONGEST_ID = 200,
    LONGEST_NUMBER = 15
};

/* To Kannel, a space would separate several recipients. */
static bool is_e164(const char *recipient)
{
    size_t digits = *recipient == '+' ? strspn(recipient + 1, "0123456789") : 0;
    return digits > 0 && digits <= LONGEST_NUMBER && recipient[1 + digits] == '\0';
}

static struct db_param time_or_null(const char *text)
{
    int64_t instant = 0;
    return text != NULL && time_parse(text, NULL, &instant)
               ? db_time_param(instant)
               : db_literal_param(DB_TIMESTAMPTZ, NULL);
}

static struct db_param id_or_null(const char *text)
{
    struct id id;
    return text != NULL && id_parse(text, strlen(text), &id) ? db_id_param(id)
                                                             : db_literal_param(DB_UUID, NULL);
}

static const char *take_message(const void *record, struct db_rows *rows)
{
    const Sanad__Sms *sms = record;
    struct id station_id;
    if (*sms->id == '\0' || strlen(sms->id) > LONGEST_ID)
        return "id is empty or too long";
    if (!id_parse(sms->station_id, strlen(sms->station_id), &station_id))
        return "station_id is not a UUID";
    if (!is_e164(sms->recipient))
        return "recipient is not in E.164";
    DB_ADD_ROW(rows, db_text_param(sms->id), db_id_param(station_id), db_int_param(sms->number),
               db_text_param(sms->recipient), db_text_param(sms->text),
               db_text_param(sms->occasion), time_or_null(sms->quiet_from),
               time_or_null(sms->quiet_until), id_or_null(sms->subscriber_id));
    return NULL;
}

const struct inbox_kind arrival_inbox = {TOPIC_SMS, &sanad__sms__descriptor, take_message,
                                         SQL_TAKE_MESSAGES};
