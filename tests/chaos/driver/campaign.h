/* Deals the faults out while the phones work, and times each recovery. */
#pragma once

#include "waiting.h"

#include <stdbool.h>
#include <stdint.h>

struct campaign {
    uint32_t seed;
    /* It goes on, through every fault in a new order each time, until it has reached both. */
    int faults, operations;
    int minutes; /* after which it begins no more */
    /* Overlaps only faults that do not bear on each other, and lets everything catch up after each,
     * so that a time belongs to one fault. Otherwise each strikes all its services at once. */
    bool timed;
};

/* Returns how many faults it dealt, with all of them mended. */
int campaign_wage(struct campaign campaign);
/* From any thread: when the latest fault was struck. */
double campaign_latest_fault_s(void);
/* As AWAIT, for what any fault may send back to its start: the time runs from the latest fault. */
#define AWAIT_BETWEEN_FAULTS(condition, ...)      \
    for (double since_s = now_s(); !(condition);) \
    keep_waiting(MAX(since_s, campaign_latest_fault_s()), __VA_ARGS__)
/* A Markdown table of the recoveries. */
void campaign_report(void);
