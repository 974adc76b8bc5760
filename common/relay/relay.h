/* Publishes committed rows to Kafka, at least once, following each station's event numbers. A round
 * leases some stations, publishes with no transaction open, and moves their cursors only when Kafka
 * has acknowledged everything. Any number of instances may share the work. */
#pragma once

#include "db/db.h"
#include "kafka/topics.h"

/* The events of one station after `position`, up to and including `through`. */
struct event_range {
    int64_t station, position, through;
    int64_t tried_through; /* earlier rounds, even failed ones, published nothing beyond this */
    struct id_text station_id;
    const char *name, *currency, *country;
    int currency_digits;
};

struct publisher;
void publish(struct publisher *publisher, const char *key, const ProtobufCMessage *record);

enum {
    MOST_RELAY_QUERIES = 3
};

/* The functions run on the publisher's own thread. */
struct relay {
    const char *name; /* in relay_cursors */
    enum topic topic;
    /* Each takes a range's station, `position` and `through` as $1, $2 and $3. */
    const char *sql[MOST_RELAY_QUERIES];
    void (*publish)(void *context, struct publisher *publisher, const struct event_range *range,
                    const PGresult *const *results);
    /* Optional, at the end of a round: queues what must be written as the cursors move, if they
     * do. */
    void (*conclude)(void *context, struct db *db, bool cursors_move);
};

/* Adds a part to the service. */
struct publisher *publisher_new(const struct relay *relay, void *context);
void publisher_free(struct publisher *publisher);
