/* SQL as the owner, past the proxies. From any thread, and while PostgreSQL is being struck. */
#pragma once

#include <glib.h>
#include <libpq-fe.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

PGconn *database_connect(void);
bool database_executes(PGconn *session, const char *statement);

/* These two try new sessions until PostgreSQL answers, so the statement must be safe to repeat. */
void database_execute(const char *statement);
int64_t database_number(const char *query, ...) G_GNUC_PRINTF(1, 2);
