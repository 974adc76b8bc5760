/* Threads that each keep a connection to PostgreSQL, so that nothing blocks the event loop. */
#pragma once

#include "db/db.h"

/* Embed this first in the work's own struct. The lane has it from submission until `done`. */
struct errand {
    void (*work)(struct errand *errand, struct db *db); /* on one of the lane's threads */
    void (*done)(struct errand *errand);                /* then on the event loop */
};

struct lane;

/* `db_settings` are for each session, as "name=value name=value". */
struct lane *lane_new(size_t threads, const char *db_settings);
/* The same, for work that goes on while PostgreSQL takes no writes. */
struct lane *lane_new_read_only(size_t threads, const char *db_settings);
/* Finishes what was submitted. */
void lane_free(struct lane *lane);

void lane_submit(struct lane *lane, struct errand *errand);
/* The same, in turn with other stations' errands (service/fair_queue.h). */
void lane_submit_for(struct lane *lane, int32_t station, struct errand *errand);
/* Whether the station is within its share of `most` errands (service/shares.h). */
bool lane_has_room(struct lane *lane, int32_t station, size_t most);
/* Errands that have been submitted and are not done. */
size_t lane_load(const struct lane *lane);
