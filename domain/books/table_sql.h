/* The SQL that loads and saves any table, a whole batch at a time. Each takes its rows
 * as parallel arrays. Pure; the caller frees the text. */
#pragma once

#include "books/tables.h"

static inline bool column_is_in(column_set columns, size_t column)
{
    return (columns >> column & 1) != 0;
}

/* Takes stations and ids. Gives the columns that are not write-only, then, except for a view,
 * each row's ctid and xmin. */
char *sql_to_load(const struct table_info *table);
/* The same, and takes for each row how many more of its chain to give. */
char *sql_to_load_chains(const struct table_info *table);
/* Takes `columns`. */
char *sql_to_insert(const struct table_info *table, column_set columns);
/* Takes `columns`, then ctids and xmins. Fails as a serialisation error if any row has moved. */
char *sql_to_update(const struct table_info *table, column_set columns);
