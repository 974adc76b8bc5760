/* A record of a command topic, decoded and checked. Pure. */
#pragma once

#include "base/arena.h"
#include "worker/handler.h"
#include "worker/task.h"

struct record;

/* A task while it waits in the backlog. */
struct queued_task {
    struct task task; /* first, so that a batch's tasks lead back here */
    struct record *record;
    bool newer; /* than this worker, which must wait for an upgrade */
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
    GList link;
};

struct record *record_decode(const struct handler *handlers, int32_t partition, int64_t offset,
                             ProtobufCBinaryData value);
void record_unref(struct record *record);
