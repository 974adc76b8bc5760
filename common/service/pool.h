/* Threads that each keep a connection to PostgreSQL, so that nothing blocks the event loop. */
#pragma once

#include "db/db.h"

/* Embed this first in the work's own struct. The pool has it from submission until `done`. */
struct job {
    void (*work)(struct job *job, struct db *db); /* on one of the pool's threads */
    void (*done)(struct job *job);                /* then on the event loop */
};

struct pool;

/* `db_settings` are for each session, as "name=value name=value". */
struct pool *pool_new(size_t threads, const char *db_settings);
/* The same, for work that goes on while PostgreSQL takes no writes. */
struct pool *pool_new_read_only(size_t threads, const char *db_settings);
/* Finishes what was submitted. */
void pool_free(struct pool *pool);

void pool_submit(struct pool *pool, struct job *job);
/* The same, in turn with other stations' jobs (service/fair_queue.h). */
void pool_submit_for(struct pool *pool, int32_t station, struct job *job);
/* Whether the station is within its share of `most` jobs (service/shares.h). */
bool pool_has_room(struct pool *pool, int32_t station, size_t most);
/* Jobs that have been submitted and are not done. */
size_t pool_load(const struct pool *pool);
