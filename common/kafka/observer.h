/* Reads one topic without joining a group or moving any offset. Calls block, and give up once a
 * request has outlasted the observer's timeout. */
#pragma once

#include "kafka/topics.h"

#include <glib.h>
#include <protobuf-c/protobuf-c.h>

/* The offsets of one partition from `first` up to, but without, `end`. */
struct span {
    int32_t partition;
    int64_t first, end;
};

struct topic_record {
    int32_t partition;
    int64_t offset;
    int64_t timestamp; /* an instant, to the millisecond, by its producer's clock */
    ProtobufCBinaryData key, value;
};

struct observer;

/* `group` is needed only for observer_unfinished. */
struct observer *observer_new(enum topic topic, const char *group, int64_t timeout);
/* The same, fetching at most 8 MiB ahead. */
struct observer *observer_new_small(enum topic topic, int64_t timeout);
void observer_free(struct observer *observer);

/* Each gives a span for every partition, in their order, or NULL with an error: all that the topic
 * holds, and the part of it that lies beyond the group's committed offsets. If there are any, it
 * sets `any_committed`, which may be NULL. */
GArray *observer_spans(struct observer *observer, GError **error);
GArray *observer_unfinished(struct observer *observer, bool *any_committed, GError **error);

/* The metadata of the offsets that observer_unfinished last read, joined by spaces. */
const char *observer_metadata(const struct observer *observer);

/* Whether a broker answered the latest of those two, even if only to fail it. */
bool observer_was_answered(const struct observer *observer);

/* Starts reading a span, in place of any earlier one. */
void observer_start(struct observer *observer, struct span span);
/* Its next record, valid until the next call. NULL after the last, or with an error. */
const struct topic_record *observer_next(struct observer *observer, GError **error);
/* Stops fetching ahead. */
void observer_stop(struct observer *observer);
