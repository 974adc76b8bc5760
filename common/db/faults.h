/* Sorts PostgreSQL's errors by SQLSTATE, never by their words. Pure. */
#pragma once

#include "db/db.h"

/* `sqlstate` is NULL for an error inside libpq, such as a dropped socket. */
enum db_fault_kind db_fault_kind(const char *sqlstate);
struct db_fault db_fault_of(const PGresult *result);
struct db_fault db_fault_saying(enum db_fault_kind kind, const char *message);
/* Whether the rows caused it, so that the same statement may pass on others. */
bool db_fault_is_in_rows(const struct db_fault *fault);
