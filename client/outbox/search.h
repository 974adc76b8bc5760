/* The core's search, as functions for the file's SQL. */
#pragma once

#include <sqlite3.h>

/* Returns SQLite's result code. */
int search_add_functions(sqlite3 *db);
