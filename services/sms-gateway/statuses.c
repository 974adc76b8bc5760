#include "sms-gateway/statuses.h"

#include "db/rows.h"
#include "kafka/client.h"
#include "notifications.pb-c.h"
#include "relay/poller.h"
#include "service/metrics.h"
#include "sms-gateway.sql.h"

enum {
    LARGEST_BATCH = 2000
};

struct statuses {
    struct poller poller;
    struct producer *producer;
};

static void on_report(void *statuses, G_GNUC_UNUSED void *token, rd_kafka_resp_err_t error)
{
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        poller_fail(&((struct statuses *)statuses)->poller, rd_kafka_err2str(error));
}

static void send_status(struct statuses *statuses, const PGresult *rows, int row,
                        struct db_rows *told)
{
    struct id_text station_id = id_text(db_id(rows, row, 1));
    Sanad__SmsStatus status = SANAD__SMS_STATUS__INIT;
    const char *key = db_text(rows, row, 0);
    status.id = strchr(key, '/') + 1;
    status.station_id = station_id.text;
    status.number = db_int(rows, row, 2);
    status.state = PQgetvalue(rows, row, 3);
    status.reason = (char *)db_text(rows, row, 4);
    struct destination to = {.topic = TOPIC_SMS_STATUS, .key = status.id};
    on_report(statuses, NULL, producer_send(statuses->producer, to, &status.base, NULL));
    DB_ADD_ROW(told, db_text_param(key), db_text_param(status.state));
}

static bool work_round(void *pointer, struct db *db)
{
    struct statuses *statuses = pointer;
    size_t place = DB_QUEUE(db, SQL_UNREPORTED, db_int_param(LARGEST_BATCH));
    if (!poller_exchange(&statuses->poller, db))
        return false;
    const PGresult *rows = db_result(db, place);
    int count = PQntuples(rows);
    struct db_rows told = {0};
    for (int row = 0; row < count; row++)
        send_status(statuses, rows, row, &told);
    rd_kafka_flush(statuses->producer->kafka, -1); /* each record has its own timeout */

    if (count > 0 && !statuses->poller.failed) {
        db_queue_rows(db, SQL_MARK_REPORTED, &told);
        if (poller_exchange(&statuses->poller, db))
            metric_add(METRIC_records_published_total, count);
    }
    db_rows_clear(&told);
    return count == LARGEST_BATCH;
}

struct statuses *statuses_new(void)
{
    struct statuses *statuses = g_new(struct statuses, 1);
    *statuses = (struct statuses){.poller = {.context = statuses, .work = work_round},
                                  .producer = producer_new("200", on_report, statuses)};
    producer_use(statuses->producer, TOPIC_SMS_STATUS);
    poller_start(&statuses->poller);
    return statuses;
}

void statuses_free(struct statuses *statuses)
{
    poller_stop(&statuses->poller);
    producer_free(statuses->producer);
    g_free(statuses);
}
