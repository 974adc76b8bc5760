/* Which price applies. */
#pragma once

#include "books/decision.h"

/* Of a chain of tariffs, the one in force at that time: of those that started on the latest
 * day, the last saved. NULL if there is none. */
const struct tariff *tariff_in_force(struct decision *decision, struct id newest_id, int64_t at);

/* The station's day that holds this instant, as YYYYMMDD. */
int64_t station_day(const struct station *station, int64_t instant);
