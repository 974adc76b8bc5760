/* Reading and writing Kafka's topics, and moving the workers' offsets. A worker is "billing" or
 * "payment". */
#pragma once

#include "support/story.h"

#include <protobuf-c/protobuf-c.h>

struct record {
    int32_t partition;
    int64_t offset;
    const char *key;
    const uint8_t *value;
    size_t size;
};

struct records {
    size_t count;
    struct record *at; /* by partition, then by offset */
};

/* Remembers where a topic ends now. */
const struct bookmark *bookmark(const char *topic);
/* The records since then whose key contains `key_part`. */
struct records records_since(const struct bookmark *mark, const char *key_part);
/* Waits until there are at least `count` of them. */
struct records await_records(const struct bookmark *mark, const char *key_part, size_t count);
/* Fails the story unless the record is such a message. */
void *decode(const struct record *record, const ProtobufCMessageDescriptor *type);

/* Appends to `record.partition`, and returns once the broker has it. */
void produce(const char *topic, struct record record);

const char *commands_topic(const char *worker);
/* Records beyond the worker's committed offsets. */
int64_t lag_of(const char *worker);
/* These two need the worker to be stopped. The second needs Apache Kafka. */
void rewind_to_zero(const char *worker);
void discard_commands(const char *worker);
