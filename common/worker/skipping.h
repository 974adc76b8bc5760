/* A station that is held or flooded must not fill its partition's share of the backlog, or nothing
 * behind its records would be read. So its later records are skipped, and read from Kafka again
 * when it is ready for them. The partition's offset never passes them. No I/O; loop thread only. */
#pragma once

#include "worker/backlog.h"

/* Whether the partition is within its `share` of bytes, after skipping the later records of any
 * stations that are in the way. One that is only busy is in the way once it has half of what the
 * partition holds, and its next command arrived before `late`. */
bool backlog_make_room(struct backlog *backlog, int32_t partition, size_t share, int64_t late);

/* Skipped records that a station is ready for. */
struct reread {
    struct run *run; /* its station and id may be read on any thread */
    int32_t partition;
    int64_t from, until; /* offsets; the reader moves `from` as far as it gets */
    GPtrArray *records;  /* the reader adds the station's own, in order */
    struct backlog *backlog;
};

/* NULL if no station is ready, in a partition that holds less than `most_bytes`. */
struct reread *backlog_take_reread(struct backlog *backlog, size_t most_bytes);
/* Queues its records, and frees it. */
void backlog_return_reread(struct reread *reread);
