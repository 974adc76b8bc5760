#include "relay/relay.h"

#include "base/arena.h"
#include "base/log.h"
#include "db/faults.h"
#include "db/rows.h"
#include "kafka/client.h"
#include "relay.sql.h"
#include "relay/poller.h"
#include "service/metrics.h"

enum {
    MOST_STATIONS = 32,
    MOST_EVENTS_EACH = 2000
};

/* Each round makes the broker flush every partition, which delays commands. So the more a round
 * publishes, the longer the pause before the next. */
#define PAUSE_PER_RECORD MILLISECOND
#define LONGEST_PAUSE (400 * MILLISECOND)

struct publisher {
    struct poller poller;
    const struct relay *relay;
    void *context;
    struct producer *producer;
    int64_t sent; /* in this round */
};

static void on_report(void *publisher, G_GNUC_UNUSED void *token, rd_kafka_resp_err_t error)
{
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        poller_fail(&((struct publisher *)publisher)->poller, rd_kafka_err2str(error));
}

void publish(struct publisher *publisher, const char *key, const ProtobufCMessage *record)
{
    struct destination to = {.topic = publisher->relay->topic, .key = key};
    on_report(publisher, NULL, producer_send(publisher->producer, to, record, NULL));
    publisher->sent++;
}

static int take_leases(struct publisher *publisher, struct db *db, struct arena *arena,
                       struct event_range *leases)
{
    struct db_param relay = db_text_param(publisher->relay->name);
    size_t backlog = DB_QUEUE(db, SQL_COUNT_BACKLOG, relay);
    size_t leased = DB_QUEUE(db, SQL_LEASE_STATIONS, relay, db_int_param(MOST_EVENTS_EACH),
                             db_int_param(MOST_STATIONS));
    if (!poller_exchange(&publisher->poller, db))
        return 0;
    metric_set(METRIC_relay_backlog_events, db_int(db_result(db, backlog), 0, 0));
    const PGresult *rows = db_result(db, leased);
    for (int i = 0; i < PQntuples(rows); i++)
        leases[i] = (struct event_range){.station = db_int(rows, i, 0),
                                         .position = db_int(rows, i, 1),
                                         .through = db_int(rows, i, 2),
                                         .station_id = id_text(db_id(rows, i, 3)),
                                         .name = arena_text(arena, db_text(rows, i, 4)),
                                         .currency = arena_text(arena, db_text(rows, i, 5)),
                                         .currency_digits = (int)db_int(rows, i, 6),
                                         .country = arena_text(arena, db_text(rows, i, 7)),
                                         .tried_through = db_int(rows, i, 8)};
    return PQntuples(rows);
}

/* False if their rows could not be read. */
static bool publish_together(struct publisher *publisher, struct db *db,
                             const struct event_range *leases, int count)
{
    const struct relay *relay = publisher->relay;
    for (int i = 0; i < count; i++)
        for (size_t query = 0; query < MOST_RELAY_QUERIES && relay->sql[query] != NULL; query++)
            DB_QUEUE(db, relay->sql[query], db_int_param(leases[i].station),
                     db_int_param(leases[i].position), db_int_param(leases[i].through));
    if (!db_exchange(db, POLLER_DB_TIMEOUT))
        return false;

    size_t place = 0;
    for (int i = 0; i < count; i++) {
        const PGresult *results[MOST_RELAY_QUERIES] = {NULL};
        for (size_t query = 0; query < MOST_RELAY_QUERIES && relay->sql[query] != NULL; query++)
            results[query] = db_result(db, place++);
        relay->publish(publisher->context, publisher, &leases[i], results);
    }
    return true;
}

/* Gives how many stations were published, and moves those to the front of `leases`. One whose rows
 * cannot be read keeps its lease, and so is skipped until that expires. */
static int publish_leased(struct publisher *publisher, struct db *db, struct event_range *leases,
                          int count)
{
    if (publish_together(publisher, db, leases, count))
        return count;
    int published = 0;
    for (int i = 0; i < count && db_fault_is_in_rows(db_fault(db)); i++) {
        if (publish_together(publisher, db, &leases[i], 1))
            leases[published++] = leases[i];
        else
            log_error("a station's events cannot be read, and wait", "station",
                      leases[i].station_id.text, "cause", db_fault(db)->message);
    }
    if (!db_fault_is_in_rows(db_fault(db)))
        poller_fail_for(&publisher->poller, db);
    return published;
}

static bool release_leases(struct publisher *publisher, struct db *db,
                           const struct event_range *leases, int count)
{
    bool delivered = !publisher->poller.failed;
    struct db_rows cursors = {0};
    for (int i = 0; i < count; i++)
        DB_ADD_ROW(&cursors, db_text_param(publisher->relay->name), db_int_param(leases[i].station),
                   db_int_param(delivered ? leases[i].through : leases[i].position));
    db_queue_rows(db, SQL_RELEASE_STATIONS, &cursors);
    db_rows_clear(&cursors);
    if (publisher->relay->conclude != NULL)
        publisher->relay->conclude(publisher->context, db, delivered);
    return poller_exchange(&publisher->poller, db) && delivered;
}

static bool work_round(void *pointer, struct db *db)
{
    struct publisher *publisher = pointer;
    g_autoptr(Arena) arena = arena_new(4096);
    struct event_range leases[MOST_STATIONS] = {0};
    rd_kafka_poll(publisher->producer->kafka, 0);
    publisher->sent = publisher->poller.pause = 0;

    int count = take_leases(publisher, db, arena, leases);
    if (count > 0)
        count = publish_leased(publisher, db, leases, count);
    if (count == 0)
        return false;
    rd_kafka_flush(publisher->producer->kafka, -1); /* each record has its own timeout */
    if (!release_leases(publisher, db, leases, count))
        return false;
    metric_add(METRIC_records_published_total, publisher->sent);
    publisher->poller.pause = MIN(publisher->sent * PAUSE_PER_RECORD, LONGEST_PAUSE);

    bool more_is_due = count == MOST_STATIONS;
    for (int i = 0; i < count; i++)
        more_is_due |= leases[i].through - leases[i].position == MOST_EVENTS_EACH;
    return more_is_due;
}

struct publisher *publisher_new(const struct relay *relay, void *context)
{
    struct publisher *publisher = g_new(struct publisher, 1);
    *publisher = (struct publisher){
        .poller = {.context = publisher, .work = work_round},
        .relay = relay,
        .context = context,
        /* The flush that ends a round cuts the lingering short. */
        .producer = producer_new("200", on_report, publisher),
    };
    producer_use(publisher->producer, relay->topic);
    poller_start(&publisher->poller);
    return publisher;
}

void publisher_free(struct publisher *publisher)
{
    poller_stop(&publisher->poller);
    producer_free(publisher->producer);
    g_free(publisher);
}
