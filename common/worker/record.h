/* A record of a command topic, decoded and checked. Pure. */
#pragma once

#include "base/arena.h"
#include "worker/rules.h"
#include "worker/task.h"

struct record;

/* The ingress that waits for a command's outcome. */
struct reply_address {
    uint64_t sender;   /* 0 when nobody waits */
    int32_t partition; /* of the replies; -1 for any */
    struct reply_address *next;
};

/* A task while it waits in the backlog. */
struct queued_task {
    struct task task; /* first, so that a batch's tasks lead back here */
    struct record *record;
    struct reply_address *copies; /* of those who sent it again meanwhile; loop thread only */
    GList link;
};

struct record {
    struct arena *arena; /* holds the record itself; a reference to it is one to the record */
    int32_t partition;
    int64_t offset;
    ProtobufCBinaryData value; /* kept only if it is broken */
    const char *broken;        /* why no worker could apply all of it, or NULL */

    const Sanad__Commands *commands;
    struct queued_task *tasks;
    size_t task_count;
    size_t unfinished; /* tasks without an outcome, and a dead letter not yet delivered */
    size_t bytes;      /* of memory, as decoded */
    GList link;
};

struct record *record_decode(const struct rules *rules, int32_t partition, int64_t offset,
                             ProtobufCBinaryData value);
void record_unref(struct record *record);

struct reply_address record_reply_address(const struct record *record);

static inline bool reply_addresses_equal(const struct reply_address *a,
                                         const struct reply_address *b)
{
    return a->sender == b->sender && a->partition == b->partition;
}
