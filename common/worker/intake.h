/* A worker's consumer. Each partition is read from a queue of its own, and only while the backlog
 * has room for it, so a flooded one neither buries the others nor needs pausing. Loop thread only.
 */
#pragma once

#include "kafka/topics.h"
#include "worker/backlog.h"

struct intake;

struct intake_owner {
    void (*arrived)(void *context); /* there may be something to read */
    void (*broken)(void *context, struct record *record);
    void *context;
    GArray *witnesses; /* committed with the offsets, and added to from the last owner's */
};

struct intake *intake_new(enum topic topic, const struct handler *handlers,
                          struct intake_owner owner);
/* Commits its offsets, and leaves the group. */
void intake_free(struct intake *intake);

/* Serves rebalances, commits the offsets of finished records, and moves new ones to the backlog. */
void intake_poll(struct intake *intake);

/* Of int32_t: those that it has been given. The caller frees it. */
GArray *intake_partitions(const struct intake *intake);
/* A rebalance replaces it with an empty one. */
struct backlog *intake_backlog(const struct intake *intake);
/* Whether the group has ever given this worker its share, which may be nothing, and it has had
 * the last owners' witnesses. */
bool intake_has_joined(const struct intake *intake);
