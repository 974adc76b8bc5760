/* Y, which makes figures from different computers comparable: pgbench's built-in transaction,
 * prepared, at scale 20, on the same server, at the best of 8, 16 and 32 clients. */
#pragma once

#include "database.h"

struct yardstick {
    double per_second;
    double lone_ms; /* the mean latency of one client; 0 if it was not measured */
};

/* Runs each number of clients for `seconds`, in a database of its own that it then drops. */
struct yardstick yardstick_measure(PGconn *database, int seconds);
