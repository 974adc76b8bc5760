/* Keeps the table `held_stations` in step with a worker's backlog, for `sanad status`. Each worker
 * answers for the rows of its own partitions. Loop thread only. */
#pragma once

#include "service/lane.h"
#include "worker/intake.h"

struct holds;

/* It writes on `lane`, which must be freed first. */
struct holds *holds_new(enum topic topic, struct lane *lane);
void holds_free(struct holds *holds);

/* Writes them if they have changed. Call it often. */
void holds_poll(struct holds *holds, const struct intake *intake, int64_t now);
