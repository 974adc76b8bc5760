/* Publishes committed rows to Kafka, at least once, following each station's event numbers. A round
 * leases some stations, publishes with no transaction open, and moves their cursors only when Kafka
 * has acknowledged everything. Any number of instances may share the work. */
#pragma once

#include "db/values.h"
#include "kafka/topics.h"

struct relay_station {
    struct id_text id;
    const char *name, *currency;
    int currency_digits;
};

struct publisher;
void publish(struct publisher *publisher, const char *key, const ProtobufCMessage *record);

struct relay {
    const char *name; /* in relay_cursors */
    enum topic topic;
    /* Gives the rows of station $1 for its events after $2, up to and including $3, in order. */
    const char *sql;
    void (*publish_row)(struct publisher *publisher, const struct relay_station *station,
                        const PGresult *rows, int row);
};

/* Adds a part to the service. */
struct publisher *publisher_new(const struct relay *relay);
void publisher_free(struct publisher *publisher);
