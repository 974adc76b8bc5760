/* Settings for sessions whose queries look rows up by their keys. */
#pragma once

/* A prepared plan is made while the tables are small and kept as they grow, so the session leaves
 * the planner only the one that suits both. */
#define PLAN_BY_KEY                                                                         \
    "plan_cache_mode=force_generic_plan jit=off enable_seqscan=off enable_bitmapscan=off "  \
    "enable_hashjoin=off enable_mergejoin=off enable_sort=off enable_incremental_sort=off " \
    "enable_memoize=off"
