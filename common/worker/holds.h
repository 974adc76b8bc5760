/* Keeps the table `held_stations` in step with a worker's backlog, for `sanad status`. Each worker
 * answers for the rows of its own partitions. Loop thread only. */
#pragma once

#include "service/pool.h"
#include "worker/fetcher.h"

struct holds;

/* It writes on `pool`, which must be freed first. */
struct holds *holds_new(const struct rules *rules, struct pool *pool);
void holds_free(struct holds *holds);

/* Writes them if they have changed. Call it often. */
void holds_poll(struct holds *holds, const struct fetcher *fetcher, int64_t now);
