/* Which tariff prices a reading. Times are microseconds since 1970. */
#pragma once

#include "core/none.h"

#include <stdbool.h>

/* The search for the tariff in force, among one subscriber's or among the station's: of those that
 * started on the latest day, the last saved. Begin with {at, NONE}. */
struct tariff_choice {
    int64_t at;
    int64_t best_day;
};

struct tariff_dates {
    int64_t from, until; /* `until` may be NONE */
    int64_t first_day;   /* the station's day that holds `from`, as any number that rises with it */
};

/* Call it for each tariff, from the last saved to the first. True if this one is the best so far.
 */
bool tariff_consider(struct tariff_choice *choice, struct tariff_dates tariff);

/* What such a search has found. */
struct tariff_found {
    bool any_saved, in_force;
    int64_t fixed_fee; /* of the one in force, or NONE if it gives none */
};

enum price_source {
    PRICE_FROM_NOWHERE,
    PRICE_FROM_SUBSCRIBER,
    PRICE_FROM_STATION,
    PRICE_FROM_REQUEST,
};

/* The subscriber's own price, else the station's, else the request's if the station never had one.
 */
enum price_source tariff_price_source(struct tariff_found own, struct tariff_found station);

/* The subscriber's own fee, else the station's, else 0. */
int64_t tariff_cycle_fee(struct tariff_found own, struct tariff_found station);
