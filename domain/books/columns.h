/* One column of a row, to and from PostgreSQL. */
#pragma once

#include "base/arena.h"
#include "books/tables.h"
#include "db/values.h"

/* The type that a column travels as, and the one it is cast to on arrival, or NULL. */
enum db_type column_wire_type(const struct column *column);
const char *column_cast(const struct column *column);

void column_send(const struct column *column, const void *row, struct db_array *array);
void column_receive(const struct column *column, void *row, struct arena *arena,
                    const PGresult *result, int tuple, int field);

bool column_is_null(const struct column *column, const void *row);
bool column_differs(const struct column *column, const void *a, const void *b);
