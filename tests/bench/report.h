/* The tables that a run ends with, in Markdown. */
#pragma once

#include "cases.h"
#include "memory.h"
#include "yardstick.h"

struct result {
    const struct bench_case *bench_case;
    unsigned connections;
    struct tally tally;
    guint64 counted;         /* fresh operations or, in a storm of replays, replays */
    guint64 worked;          /* with those of a flood */
    struct memory memory;    /* at its peak */
    struct backlog backlog;  /* at the last answer */
    double catch_up_seconds; /* from then until the relays had caught up */
    gint64 bytes;            /* that the database grew by */
    struct cpu_times cpu;    /* spent on the case, the relays' catching up included */
};

double result_rate(const struct result *result);
double result_bytes_each(const struct result *result);

void report_print(const struct yardstick *yardstick, const struct memory *idle,
                  const struct result *results, unsigned count);
