/* Room for a few pieces of long work, of which no station may take all. Pure. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_SLOTS = 16
};

struct slots {
    size_t count, each_station;
    int32_t holders[MOST_SLOTS]; /* 0 where free */
};

bool slots_take(struct slots *slots, int32_t station);
void slots_give_back(struct slots *slots, int32_t station);
