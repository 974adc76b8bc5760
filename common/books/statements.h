/* The statements that load and save any table, a whole batch at a time. Each takes its rows
 * as parallel arrays. Pure; the caller frees the text. */
#pragma once

#include "books/tables.h"

/* A bit for each of a table's columns. */
typedef uint32_t column_set;

static inline bool column_is_in(column_set columns, size_t column)
{
    return (columns >> column & 1) != 0;
}

/* Takes stations and ids. Gives the columns that are not write-only, then, except for a claim,
 * each row's ctid and xmin. */
char *statement_load(const struct table_info *table);
/* The same, and takes for each row how many more of its chain to give. */
char *statement_load_chains(const struct table_info *table);
/* Takes `columns`. */
char *statement_insert(const struct table_info *table, column_set columns);
/* Takes `columns`, then ctids and xmins. Fails as a serialisation error if any row has moved. */
char *statement_update(const struct table_info *table, column_set columns);

/* A prepared plan is made while the tables are small and kept as they grow, so the session leaves
 * the planner only the one that suits both. */
#define STATEMENT_PLANNING                                                                  \
    "plan_cache_mode=force_generic_plan jit=off enable_seqscan=off enable_bitmapscan=off "  \
    "enable_hashjoin=off enable_mergejoin=off enable_sort=off enable_incremental_sort=off " \
    "enable_memoize=off"
