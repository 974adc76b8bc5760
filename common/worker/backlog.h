/* The commands that a worker has read and not yet applied: in order for each station, with the
 * stations taking turns, so that one that is locked, held or flooded delays no other. No I/O; one
 * thread. Times are monotonic. */
#pragma once

#include "worker/batch.h"
#include "worker/record.h"

struct backlog;

struct backlog *backlog_new(void);
/* A batch keeps its backlog alive, so one that a rebalance has ended can just be dropped. */
void backlog_unref(struct backlog *backlog);

/* Takes the record's reference. Records of one partition come in the order of their offsets. A copy
 * of a command that is waiting is not kept: its sender is added to that one's `copies`. */
void backlog_add(struct backlog *backlog, struct record *record);

/* NULL if nothing is ready for that kind of batch. */
struct batch *backlog_take(struct backlog *backlog, enum batch_kind kind, size_t most, int64_t now);
/* Puts back what has no outcome, and frees the batch. A record whose station does not exist is
 * marked broken and passed to `orphaned`. */
void backlog_return(struct batch *batch, int64_t now, void (*orphaned)(void *, struct record *),
                    void *context);

/* The offset of the partition's oldest unfinished record, or past its last; -1 if that has not
 * moved. */
int64_t backlog_advance(struct backlog *backlog, int32_t partition);
/* The memory of the partition's unfinished records. */
size_t backlog_bytes(struct backlog *backlog, int32_t partition);

struct backlog_summary {
    size_t waiting;         /* commands that are in no batch */
    size_t held;            /* stations that wait for an upgrade or a repair */
    int64_t oldest_arrival; /* of an unfinished command, or INT64_MAX */
    int64_t next_retry;     /* when a station that met a stall is next due, or INT64_MAX */
};

struct backlog_summary backlog_summarise(const struct backlog *backlog, int64_t now);

/* A station that cannot get past a command. */
struct hold {
    int32_t partition;
    int64_t station;
    const Sanad__Command *command;
    const char *cause; /* NULL if another session has the station's lock */
    bool at_fault;     /* the command has failed alone; otherwise it is only the next in line */
};

/* Of struct hold, whose pointers last until the backlog next changes. */
GArray *backlog_holds(const struct backlog *backlog, int64_t now);
