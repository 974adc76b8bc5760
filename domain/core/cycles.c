#include "core/cycles.h"

#include <string.h>

enum billing_cycle cycle_named(const char *name)
{
    if (name != NULL && strcmp(name, "15-days") == 0)
        return CYCLE_15_DAYS;
    return name != NULL && strcmp(name, "10-days") == 0 ? CYCLE_10_DAYS : CYCLE_MONTH;
}

/* A month's last cycle runs to its end: 1-15 and 16-31, or 1-10, 11-20 and 21-31. */
static int64_t first_in_month(enum billing_cycle cycle, int64_t day_of_month)
{
    if (cycle == CYCLE_15_DAYS)
        return day_of_month > 15 ? 16 : 1;
    if (cycle == CYCLE_10_DAYS)
        return day_of_month > 20 ? 21 : day_of_month > 10 ? 11 : 1;
    return 1;
}

int64_t cycle_first_day(enum billing_cycle cycle, int64_t day)
{
    return day / 100 * 100 + first_in_month(cycle, day % 100);
}
