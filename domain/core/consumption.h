/* What a meter has measured between two readings. */
#pragma once

#include "core/decimal.h"
#include "core/none.h"

/* A billion kWh in one step is a mistake, and this leaves room to add such steps up. */
#define CONSUMPTION_LIMIT INT64_C(1000000000000000)

enum reading_fault {
    READING_OK,
    READING_BEYOND_DIAL,
    READING_WENT_BACK,
    READING_TOO_FAR,
};

struct dial {
    int64_t digits; /* before the point, up to 12, or NONE */
    int64_t multiplier;
};

/* The first reading that a dial of so many digits cannot show. */
int64_t dial_full_turn(int64_t digits);

/* How far the dial has turned. A lower reading needs `rollover`, and the dial's digits. */
enum reading_fault dial_advance(int64_t digits, int64_t from, int64_t to, bool rollover,
                                int64_t *advance);

/* That advance times the multiplier, at CONSUMPTION_SCALE. */
enum reading_fault dial_consumption(struct dial dial, int64_t from, int64_t to, bool rollover,
                                    int64_t *consumption);
