/* Billing cycles. A day is a date in the station's zone, as the number YYYYMMDD. */
#pragma once

#include <stdint.h>

enum billing_cycle {
    CYCLE_MONTH = 1,
    CYCLE_15_DAYS,
    CYCLE_10_DAYS
};

/* By its name in the API. Any other text, or NULL, is the month. */
enum billing_cycle cycle_named(const char *name);

/* The first day of the cycle that holds `day`, which stands for that cycle. */
int64_t cycle_first_day(enum billing_cycle cycle, int64_t day);
