/* The inside of a backlog, for the files that make it up: queues.c keeps the records, batching.c
 * hands them out, and skipping.c leaves in Kafka what a held station has no room for. */
#pragma once

#include "worker/backlog.h"

/* One station's commands from one partition. */
struct station_queue {
    struct run
        run; /* first, so that a task's run leads back here; a batch's thread writes `stall` */
    int32_t partition;
    GQueue tasks;
    size_t bytes; /* of their records */
    size_t taken; /* the first so many are in a batch */
    GList turn;

    enum stall stall; /* that its latest batch met */
    char *cause;      /* of that stall, if the database gave one */
    int64_t stall_since, not_before;
    int64_t stuck_since;   /* 0 unless the stall is the station's own, and not an outage */
    bool outlasted_a_wait; /* a wait for its lock has timed out since it was last won */
    bool slow;             /* its latest batch timed out, or passed only in halves */
    bool in_bulk_batch;

    /* Its records between these offsets are only in Kafka. Both are 0 if there are none. */
    int64_t skipped_from, skipped_until;
    bool rereading;
};

struct partition_queue {
    GQueue records; /* the unfinished ones, in no order */
    size_t bytes;
    int64_t read_until, resume_at;
};

struct backlog {
    GHashTable *stations; /* those with tasks or skipped records */
    GQueue turns;         /* those with tasks that are in no batch */
    GHashTable *waiting;  /* every task, by its station, key, member and fingerprint */
    GArray *partitions;
};

#define FOR_EACH_STATION(station, backlog)                        \
    GHashTableIter station##_iter;                                \
    g_hash_table_iter_init(&station##_iter, (backlog)->stations); \
    for (struct station_queue * (station) = NULL;                 \
         g_hash_table_iter_next(&station##_iter, (void **)&(station), NULL);)

static inline bool has_skipped(const struct station_queue *station)
{
    return station->skipped_until > 0;
}

/* Takes the record's reference, and queues its tasks. */
void queue_record(struct backlog *backlog, struct station_queue *station, struct record *record);
/* Takes out the station's first or last task, and frees its record if that was the last of it. */
void unqueue_task(struct backlog *backlog, struct station_queue *station,
                  struct queued_task *queued);
/* For one that is in no batch and has no turn: gives it one, or frees it if it has nothing left. */
void settle_station(struct backlog *backlog, struct station_queue *station);
