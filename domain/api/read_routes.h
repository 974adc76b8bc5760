/* The API's reads. Each is one query in a feature's reads/, run under row-level security and
 * planned afresh with its values, so that `(:x IS NULL OR column = :x)` costs nothing.
 *
 * A query may use these parameters, which arrive typed:
 *   :id                       from the path
 *   :station, :digits, :zone  the station's number, currency digits and time zone
 *   :viewer, :viewer_device, :manager
 *   :exporting                whether every page is being read, as CSV
 *   :limit                    one more than the page holds
 *   :after, :after_tie        the cursor; NULL on the first page
 * Any other :name is a query parameter of the route, NULL when absent. Its term is the route's own,
 * or else the one of that name.
 *
 * A plain read returns one row of one json column. A page returns rows of
 * (item json, cursor bigint [, tie bigint]). */
#pragma once

#include "api/problems.h"
#include "api/terms.h"

struct read_route {
    const char *path;
    const char *sql;
    bool paged;
    const char *parent; /* a query that must return a row too */
    enum problem not_found;
    const struct term *own_term; /* for a name that means something else here */
    bool managers_only;
    bool slow; /* runs on the reports' connections */
};

/* The start of a route, whose query is NAME.sql. */
#define ONE(path_, name) .path = (path_), .sql = SQL_##name, .not_found = name##_NOT_FOUND
#define LIST(path_, name) .path = (path_), .sql = SQL_##name, .paged = true
#define REPORT(path_, name) .path = (path_), .sql = SQL_##name, .slow = true

/* Every feature's, then a row of zeros. Safe on any thread. */
const struct read_route *read_routes(void);
