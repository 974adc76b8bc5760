#include "relay/relay.h"

#include "base/arena.h"
#include "base/log.h"
#include "base/times.h"
#include "kafka/client.h"
#include "relay.sql.h"
#include "service/lane.h"
#include "service/service.h"
#include "service/timer.h"

#define PAUSE (100 * MILLISECOND)
#define PAUSE_AFTER_FAILURE SECOND
#define DB_TIMEOUT (5 * SECOND)

enum {
    MOST_STATIONS = 32,
    MOST_EVENTS_EACH = 2000
};

struct publisher {
    struct errand errand; /* a round */
    struct part *part;
    const struct relay *relay;
    struct producer *producer;
    struct lane *lane;
    struct timer *next_round;

    /* How the last round went. */
    int64_t sent;
    rd_kafka_resp_err_t kafka_error;
    bool database_failed, more_is_due;
    struct db_fault fault;
};

struct lease {
    int64_t station, position, through;
    struct relay_station about;
};

static void on_report(void *pointer, G_GNUC_UNUSED void *token, rd_kafka_resp_err_t error)
{
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        ((struct publisher *)pointer)->kafka_error = error;
}

void publish(struct publisher *publisher, const char *key, const ProtobufCMessage *record)
{
    struct destination to = {.topic = publisher->relay->topic, .key = key};
    on_report(publisher, NULL, producer_send(publisher->producer, to, record, NULL));
    publisher->sent++;
}

static bool take_leases(const struct publisher *publisher, struct db *db, struct arena *arena,
                        struct lease *leases, int *count)
{
    struct db_param relay = db_text_param(publisher->relay->name);
    size_t backlog = DB_QUEUE(db, SQL_COUNT_BACKLOG, relay);
    size_t leased = DB_QUEUE(db, SQL_LEASE_STATIONS, relay, db_int_param(MOST_EVENTS_EACH),
                             db_int_param(MOST_STATIONS));
    if (!db_exchange(db, DB_TIMEOUT))
        return false;
    metric_set(METRIC_relay_backlog_events, db_int(db_result(db, backlog), 0, 0));
    const PGresult *rows = db_result(db, leased);
    *count = PQntuples(rows);
    for (int i = 0; i < *count; i++)
        leases[i] = (struct lease){
            db_int(rows, i, 0),
            db_int(rows, i, 1),
            db_int(rows, i, 2),
            {id_text(db_id(rows, i, 3)), arena_text(arena, db_text(rows, i, 4)),
             arena_text(arena, db_text(rows, i, 5)), (int)db_int(rows, i, 6)},
        };
    return true;
}

static bool publish_leased(struct publisher *publisher, struct db *db, const struct lease *leases,
                           int count)
{
    for (int i = 0; i < count; i++)
        DB_QUEUE(db, publisher->relay->sql, db_int_param(leases[i].station),
                 db_int_param(leases[i].position), db_int_param(leases[i].through));
    if (!db_exchange(db, DB_TIMEOUT))
        return false;
    for (int i = 0; i < count; i++) {
        const PGresult *rows = db_result(db, (size_t)i);
        for (int row = 0; row < PQntuples(rows); row++)
            publisher->relay->publish_row(publisher, &leases[i].about, rows, row);
        publisher->more_is_due |= leases[i].through - leases[i].position == MOST_EVENTS_EACH;
    }
    rd_kafka_flush(publisher->producer->kafka, -1); /* each record has its own timeout */
    return true;
}

static bool release_leases(const struct publisher *publisher, struct db *db,
                           const struct lease *leases, int count)
{
    bool delivered = publisher->kafka_error == RD_KAFKA_RESP_ERR_NO_ERROR;
    g_autoptr(GString) station_bytes = g_string_new(NULL);
    g_autoptr(GString) position_bytes = g_string_new(NULL);
    struct db_array stations = db_array_in(station_bytes, DB_INT8);
    struct db_array positions = db_array_in(position_bytes, DB_INT8);
    for (int i = 0; i < count; i++) {
        db_array_add_int(&stations, leases[i].station);
        db_array_add_int(&positions, delivered ? leases[i].through : leases[i].position);
    }
    DB_QUEUE(db, SQL_RELEASE_STATIONS, db_text_param(publisher->relay->name),
             db_array_param(&stations), db_array_param(&positions));
    return db_exchange(db, DB_TIMEOUT);
}

static void work_round(struct errand *errand, struct db *db)
{
    struct publisher *publisher = (struct publisher *)errand;
    g_autoptr(Arena) arena = arena_new(4096);
    struct lease leases[MOST_STATIONS];
    int count = 0;
    rd_kafka_poll(publisher->producer->kafka, 0);
    publisher->sent = 0;
    publisher->kafka_error = RD_KAFKA_RESP_ERR_NO_ERROR;
    publisher->more_is_due = false;

    bool succeeded = take_leases(publisher, db, arena, leases, &count);
    if (succeeded && count > 0)
        succeeded = publish_leased(publisher, db, leases, count) &&
                    release_leases(publisher, db, leases, count);
    publisher->more_is_due |= count == MOST_STATIONS;
    publisher->database_failed = !succeeded;
    publisher->fault = *db_fault(db);
}

static void end_round(struct errand *errand)
{
    struct publisher *publisher = (struct publisher *)errand;
    if (publisher->database_failed && publisher->fault.kind == DB_DEPLOYMENT)
        log_fatal("this relay cannot use the database", "cause", publisher->fault.message);
    bool failed =
        publisher->database_failed || publisher->kafka_error != RD_KAFKA_RESP_ERR_NO_ERROR;
    if (failed)
        log_warning("a round failed and will be repeated", "cause",
                    publisher->database_failed ? publisher->fault.message
                                               : rd_kafka_err2str(publisher->kafka_error));
    metric_add(failed ? METRIC_relay_failures_total : METRIC_records_published_total,
               failed ? 1 : publisher->sent);
    part_set_ready(publisher->part, !failed);
    if (service_is_draining())
        part_drained(publisher->part);
    else
        timer_after(publisher->next_round, failed                   ? PAUSE_AFTER_FAILURE
                                           : publisher->more_is_due ? 0
                                                                    : PAUSE);
}

static void start_round(void *pointer)
{
    struct publisher *publisher = pointer;
    if (!service_is_draining())
        lane_submit(publisher->lane, &publisher->errand);
}

static void drain(void *pointer)
{
    struct publisher *publisher = pointer;
    if (lane_load(publisher->lane) == 0)
        part_drained(publisher->part);
}

struct publisher *publisher_new(const struct relay *relay)
{
    struct publisher *publisher = g_new(struct publisher, 1);
    *publisher = (struct publisher){
        .errand = {work_round, end_round},
        .part = service_add_part(drain, publisher),
        .relay = relay,
        /* The flush that ends a round cuts the lingering short. */
        .producer = producer_new("200", on_report, publisher),
        .lane = lane_new(1, "statement_timeout=4s jit=off"),
        .next_round = timer_new(start_round, publisher),
    };
    producer_use(publisher->producer, relay->topic);
    timer_after(publisher->next_round, 0);
    return publisher;
}

void publisher_free(struct publisher *publisher)
{
    lane_free(publisher->lane);
    timer_free(publisher->next_round);
    producer_free(publisher->producer);
    g_free(publisher);
}
