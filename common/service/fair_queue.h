/* Work that waits for one of a few threads, in order within each station. The station with the
 * fewest jobs running goes next, and ties take turns. A station that is running something never
 * gets the last free thread, so another's work starts at once however slow its own is. Pure; the
 * caller locks. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* For work that belongs to no one station. It may use every thread. */
enum {
    NO_STATION = 0
};

struct fair_queue;

struct fair_queue *fair_queue_new(size_t threads);
void fair_queue_free(struct fair_queue *queue);

/* Borrows the work. */
void fair_queue_add(struct fair_queue *queue, int32_t station, void *work);
/* The next work and its station, or NULL if none may start now. */
void *fair_queue_start(struct fair_queue *queue, int32_t *station);
void fair_queue_finish(struct fair_queue *queue, int32_t station);

/* How much of a station's work is waiting or running. */
size_t fair_queue_load(const struct fair_queue *queue, int32_t station);
