#include "core/cycles.h"

#include <string.h>

/* A month's last cycle runs to its end: 1-15 and 16-31, or 1-10, 11-20 and 21-31. */
static int64_t first_in_month(const char *cycle, int64_t day_of_month)
{
    if (strcmp(cycle, "15-days") == 0)
        return day_of_month > 15 ? 16 : 1;
    if (strcmp(cycle, "10-days") == 0)
        return day_of_month > 20 ? 21 : day_of_month > 10 ? 11 : 1;
    return 1;
}

int64_t cycle_first_day(const char *cycle, int64_t day)
{
    return day / 100 * 100 + first_in_month(cycle != NULL ? cycle : "month", day % 100);
}
