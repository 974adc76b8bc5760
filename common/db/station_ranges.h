/* Runs work that reads every station's rows, so that a row which cannot be read stops only its own
 * station. The work is given all the stations as one range. If that fails for its rows, the range
 * is halved until one station fails alone. That one is left out, and tried alone every few seconds.
 */
#pragma once

#include "db/db.h"

/* Of stations' numbers, with both ends. */
struct station_range {
    int32_t first, last;
};

/* False if its exchange failed, in which case it must have changed nothing. */
typedef bool range_work_fn(void *context, struct db *db, struct station_range range);
/* Logs a station that has failed alone. */
typedef void range_complaint_fn(int32_t station, const char *cause);

struct station_ranges;

struct station_ranges *station_ranges_new(range_complaint_fn *complain);
void station_ranges_free(struct station_ranges *ranges);

/* False if the fault was no one station's. Some ranges may have been done even so. */
bool station_ranges_run(struct station_ranges *ranges, struct db *db, range_work_fn *work,
                        void *context);
size_t station_ranges_left_out(const struct station_ranges *ranges);
