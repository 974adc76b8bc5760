/* Billing cycles. A day is a date in the station's zone, as the number YYYYMMDD. */
#pragma once

#include <stdint.h>

/* The first day of the cycle that holds `day`, which stands for that cycle. `cycle` is the
 * station's setting: "15-days", "10-days", or anything else, even NULL, for the month. */
int64_t cycle_first_day(const char *cycle, int64_t day);
