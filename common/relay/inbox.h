/* The reverse of relay.h: a topic's records become rows. Offsets move only after the commit, so the
 * SQL must be idempotent. A record that cannot be used goes to sanad.dead-letters. Any number of
 * instances may share the work. */
#pragma once

#include "db/rows.h"
#include "kafka/topics.h"

struct inbox_kind {
    enum topic topic;
    const ProtobufCMessageDescriptor *type;
    /* Adds the record's row and returns NULL, or says what is wrong with it. Its texts are valid
     * UTF-8. This runs on the inbox's own thread. */
    const char *(*take)(const void *record, struct db_rows *rows);
    const char *sql;
};

/* Adds a part to the service. Its consumer group has the program's name. */
struct inbox *inbox_new(const struct inbox_kind *kind);
void inbox_free(struct inbox *inbox);
