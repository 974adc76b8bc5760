/* All that a worker knows of what its commands mean. */
#pragma once

#include "kafka/topics.h"
#include "worker/task.h"

struct batch;
struct db;

/* The functions are safe on any thread. */
struct rules {
    enum topic topic;
    /* Sets the task's `newer` and `alone`. Gives NULL, or why no worker of the topic could ever
     * apply it, which the caller frees. */
    char *(*inspect)(enum topic topic, struct task *task);
    const char *(*name_of)(const Sanad__Command *command);
    /* Blocks. Afterwards each run's tasks have their committed outcomes, up to its stall if it has
     * one. */
    void (*apply)(struct db *db, struct batch *batch);
    void (*render_metrics)(void *unused, GString *out);
};
