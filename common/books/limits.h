/* How much an account, a member or a station may have of what is read whole. Rows are counted
 * where they are stored, so more than a limit may already be there: only adding is refused.
 * api/problems.def and docs/api.md tell these figures. */
#pragma once

#include "books/decision.h"

enum {
    MOST_METERS_IN_SERVICE = 2000, /* on an account */
    MOST_RETIRED_METERS = 3000,    /* on an account: replaced or removed */
    MOST_OWN_TARIFFS = 2000,
    MOST_STATION_TARIFFS = 10000,
    MOST_MEMBERS = 5000,
    MOST_DEVICES = 500, /* of a member, unless revoked */
};

/* What `owner_id` has in one of the tables of counts; never NULL. A rule that adds or retires such
 * a row changes the count too, for the commands after it in the batch. */
struct row_count *count_of(struct decision *decision, enum table counts, struct id owner_id);
