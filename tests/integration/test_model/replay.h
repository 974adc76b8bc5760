/* Runs a history through the workers' own decide functions and PostgreSQL, without Kafka. */
#pragma once

#include "history.h"

#include "support/station.h"
#include "worker/task.h"

struct replay {
    const struct history *history;
    const struct station *station;
    struct task tasks[MOST_STEPS]; /* by step */
};

/* On a new station, in batches of random sizes from `least` to `most`. A close runs alone. */
const struct replay *replay_in_batches(const struct history *history, int least, int most);
/* The figures of an applied step, as the API would write them. */
json_t *answer_to(const struct replay *replay, int step);
