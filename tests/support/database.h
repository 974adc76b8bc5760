/* SQL, as the owner unless a session is given. A result is text, as `psql -At` prints it: columns
 * joined by |, rows by newlines, t and f for booleans. An unexpected error fails the story. */
#pragma once

#include "support/story.h"

#include <libpq-fe.h>

const char *sql(const char *query, ...) G_GNUC_PRINTF(1, 2);
int64_t sql_number(const char *query, ...) G_GNUC_PRINTF(1, 2);
/* Whether SELECT EXISTS (query). */
bool sql_finds(const char *query, ...) G_GNUC_PRINTF(1, 2);
void assert_sql(const char *expected, const char *query, ...) G_GNUC_PRINTF(2, 3);
#define assert_sql(...) HERE(assert_sql(__VA_ARGS__))

/* With triggers off: damage that the schema's guards would refuse. */
void sql_unguarded(const char *statement, ...) G_GNUC_PRINTF(1, 2);
/* Runs when the story ends, to undo a change to the schema or the roles. */
void sql_afterwards(const char *statement, ...) G_GNUC_PRINTF(1, 2);

/* `role` is "owner", "ingress", "worker", "sms" or "webhook". */
const char *database_url(const char *role);
PGconn *session_as(const char *role);
const char *sql_in(PGconn *session, const char *query, ...) G_GNUC_PRINTF(2, 3);
/* The statement's SQLSTATE, which is "00000" if it succeeds. */
const char *sql_state(PGconn *session, const char *statement, ...) G_GNUC_PRINTF(2, 3);

/* Runs a statement in a transaction that stays open, with its locks, until `let_go`. */
PGconn *hold(const char *statement, ...) G_GNUC_PRINTF(1, 2);
void let_go(PGconn *holder);
/* Waits until a program such as "sanad-payment" waits for `holder`. Returns its backend's pid. */
int await_blocked(const char *program, PGconn *holder);
