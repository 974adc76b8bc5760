/* Finds the provider calls that are due, and commits a lease on each before it is made. Blocks. */
#pragma once

#include "db/station_ranges.h"
#include "payment/adapter.h"

/* For the connection. A backlog appears faster than statistics do, so the plan must walk each
 * account's queue in order, and never sort all of it. */
#define LEASE_SETTINGS                                                                            \
    "plan_cache_mode=force_custom_plan enable_seqscan=off enable_bitmapscan=off enable_sort=off " \
    "enable_incremental_sort=off jit=off statement_timeout=4s "                                   \
    "idle_in_transaction_session_timeout=4s"

/* It lives in its call's arena. */
struct lease {
    struct provider_call call;
    int32_t station;
    struct id account_id;
    enum provider provider;
    int64_t number; /* of the call, within its attempt */
    bool lost;      /* its last holder never reported */
    bool is_retry, outcome_is_unknown, refuses_when_open;
    bool credentials_open;
    int64_t send_by;   /* after this nothing may be sent, though it may still be asked about */
    int64_t start_by;  /* a call begun later would time out, and leave the outcome unknown */
    int64_t ends_at;   /* monotonic; well inside the lease */
    int64_t fair_time; /* a call that times out sooner says nothing about the provider */
};

/* Remembers, from one leases_take to the next, the stations whose rows cannot be read. */
struct station_ranges *leases_stations_new(void);
/* Adds to `leases` as many as each provider has room for. False if the database failed, which may
 * be after some were added. */
bool leases_take(struct db *db, struct station_ranges *stations, const int64_t room[provider_COUNT],
                 GPtrArray *leases);
