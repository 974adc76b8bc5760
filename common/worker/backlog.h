/* The commands that a worker has read and not yet applied: in order for each station, with the
 * stations taking turns, so that one that is locked, held or flooded delays no other. No I/O; one
 * thread. Times are monotonic. */
#pragma once

#include "worker/batch.h"
#include "worker/record.h"

enum job_kind {
    JOB_SHARED,  /* many stations, each if its lock is free */
    JOB_PATIENT, /* what met a hitch, so that it cannot spoil another's batch; waits for its lock */
    JOB_BULK,    /* what may take long: a command that runs alone, or a slow or held station */
    JOB_KINDS,
};

struct backlog;

/* A batch that is out being applied. Its stations are in no other job. */
struct job {
    enum job_kind kind;
    struct batch batch; /* the taker fills in `failures` */
    struct backlog *backlog;
};

struct backlog *backlog_new(const struct handler *handlers);
/* A job keeps its backlog alive, so one that a rebalance has ended can just be dropped. */
void backlog_unref(struct backlog *backlog);

/* Takes the record's reference. Records of one partition come in the order of their offsets. A copy
 * of a command that is waiting is not kept: its sender is added to that one's `copies`. */
void backlog_add(struct backlog *backlog, struct record *record);

/* NULL if nothing is ready for that kind of job. */
struct job *backlog_take(struct backlog *backlog, enum job_kind kind, size_t most, int64_t now);
/* Puts back what has no outcome, and frees the job. A record whose station does not exist is marked
 * broken and passed to `orphaned`. */
void backlog_return(struct job *job, int64_t now, void (*orphaned)(void *, struct record *),
                    void *context);

/* The offset of the partition's oldest unfinished record, or past its last; -1 if that has not
 * moved. */
int64_t backlog_advance(struct backlog *backlog, int32_t partition);
/* The memory of the partition's unfinished records. */
size_t backlog_bytes(struct backlog *backlog, int32_t partition);

struct backlog_summary {
    size_t waiting;         /* commands that are in no job */
    size_t held;            /* stations that wait for an upgrade or a repair */
    int64_t oldest_arrival; /* of an unfinished command, or INT64_MAX */
    int64_t next_retry;     /* when a station that met a hitch is next due, or INT64_MAX */
};

struct backlog_summary backlog_summarise(const struct backlog *backlog, int64_t now);

/* A station that cannot get past a command. */
struct hold {
    int32_t partition;
    int64_t station;
    const Sanad__Command *command;
    const char *cause; /* NULL if another session has the station's lock */
};

/* Of struct hold, whose pointers last until the backlog next changes. */
GArray *backlog_holds(const struct backlog *backlog, int64_t now);
