/* A worker's consumer. Each partition is read from a queue of its own, and only while the backlog
 * has room for it, so a flooded one neither buries the others nor needs pausing. Loop thread only.
 */
#pragma once

#include "kafka/topics.h"
#include "worker/backlog.h"

struct fetcher;

struct fetcher_owner {
    void (*arrived)(void *context); /* there may be something to read */
    void (*broken)(void *context, struct record *record);
    void *context;
    GArray *witnesses; /* committed with the offsets, and added to from the last owner's */
};

struct fetcher *fetcher_new(const struct rules *rules, struct fetcher_owner owner);
/* Commits its offsets, and leaves the group. */
void fetcher_free(struct fetcher *fetcher);

/* Serves rebalances, commits the offsets of finished records, and moves new ones to the backlog. */
void fetcher_poll(struct fetcher *fetcher);

/* Of int32_t: those that it has been given. The caller frees it. */
GArray *fetcher_partitions(const struct fetcher *fetcher);
/* A rebalance replaces it with an empty one. */
struct backlog *fetcher_backlog(const struct fetcher *fetcher);
/* Whether the group has ever given this worker its share, which may be nothing, and it has had
 * the last owners' witnesses. */
bool fetcher_has_joined(const struct fetcher *fetcher);
