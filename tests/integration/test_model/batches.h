/* The workers' own decide functions and transactions, without Kafka. */
#pragma once

#include "base/arena.h"
#include "worker/task.h"

struct batching {
    uint32_t seed;
    int least, most; /* commands in a batch; a close always runs alone */
};

/* Gives each task of the NULL-terminated list its outcome, in `arena`, or fails the story. */
void apply_in_batches(struct task **tasks, struct batching batching, struct arena *arena);
