#include "support/database.h"

#include "support/stack.h"

static PGconn *owner;

const char *database_url(const char *role)
{
    if (g_str_equal(role, "owner"))
        return from_environment("SANAD_DATABASE_URL");
    return g_strchomp(file_text(stack_path(text("secrets/%s.url", role))));
}

static PGconn *connect_as(const char *role)
{
    const char *options = text("-c client_min_messages=error -c statement_timeout=%ds", PATIENCE_S);
    const char *names[] = {"dbname", "application_name", "options", NULL};
    const char *values[] = {database_url(role), "test", options, NULL};
    return PQconnectdbParams(names, values, true);
}

PGconn *session_as(const char *role)
{
    PGconn *session = keep(connect_as(role), (GDestroyNotify)PQfinish);
    if (PQstatus(session) != CONNECTION_OK)
        story_fail("cannot connect as %s: %s", role, PQerrorMessage(session));
    return session;
}

/* One connection serves the whole program, and is renewed after a restart of PostgreSQL. */
static PGconn *owner_session(void)
{
    if (owner == NULL)
        owner = connect_as("owner");
    PQclear(PQexec(owner, ""));
    if (PQstatus(owner) != CONNECTION_OK)
        PQreset(owner);
    return owner;
}

static PGresult *execute(PGconn *session, const char *query)
{
    return keep(PQexec(session, query), (GDestroyNotify)PQclear);
}

const char *sql_in(PGconn *session, const char *query, ...)
{
    FORMATTED(whole, query);
    PGresult *result = execute(session, whole);
    if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK)
        story_fail("%s\n%s", whole, PQerrorMessage(session));

    GString *table = g_string_new("");
    for (int row = 0; row < PQntuples(result); row++) {
        g_string_append(table, row > 0 ? "\n" : "");
        for (int column = 0; column < PQnfields(result); column++)
            g_string_append_printf(table, "%s%s", column > 0 ? "|" : "",
                                   PQgetvalue(result, row, column));
    }
    return keep(g_string_free(table, FALSE), g_free);
}

const char *sql_state(PGconn *session, const char *statement, ...)
{
    FORMATTED(whole, statement);
    const char *state = PQresultErrorField(execute(session, whole), PG_DIAG_SQLSTATE);
    if (PQstatus(session) != CONNECTION_OK)
        story_fail("%s\n%s", whole, PQerrorMessage(session));
    return state != NULL ? state : "00000";
}

const char *sql(const char *query, ...)
{
    FORMATTED(whole, query);
    return sql_in(owner_session(), "%s", whole);
}

int64_t sql_number(const char *query, ...)
{
    FORMATTED(whole, query);
    const char *result = sql("%s", whole);
    int64_t number = 0;
    if (!g_ascii_string_to_signed(result, 10, INT64_MIN, INT64_MAX, &number, NULL))
        story_fail("%s\ngave \"%s\", not a number", whole, result);
    return number;
}

bool sql_finds(const char *query, ...)
{
    FORMATTED(whole, query);
    return g_str_equal(sql("SELECT EXISTS (%s)", whole), "t");
}

void(assert_sql)(const char *expected, const char *query, ...)
{
    FORMATTED(whole, query);
    const char *result = sql("%s", whole);
    if (!g_str_equal(result, expected))
        story_fail("%s\ngave     %s\nexpected %s", whole, result, expected);
}

void sql_unguarded(const char *statement, ...)
{
    FORMATTED(whole, statement);
    sql("UPDATE recovery SET epoch = epoch + 1"); /* or a worker might miss a receipt, and stop */
    sql("SET LOCAL session_replication_role = replica; %s", whole);
}

static void run_statement(void *statement)
{
    sql("%s", (const char *)statement);
}

void sql_afterwards(const char *statement, ...)
{
    FORMATTED(whole, statement);
    keep(whole, run_statement);
}

PGconn *hold(const char *statement, ...)
{
    FORMATTED(whole, statement);
    PGconn *holder = session_as("owner");
    sql_in(holder, "BEGIN; %s", whole);
    return holder;
}

void let_go(PGconn *holder)
{
    sql_in(holder, "ROLLBACK");
}

int await_blocked(const char *program, PGconn *holder)
{
    const char *query = text("SELECT coalesce(min(pid), 0) FROM pg_stat_activity"
                             " WHERE application_name = '%s' AND %d = ANY (pg_blocking_pids(pid))",
                             program, PQbackendPID(holder));
    int64_t pid = 0;
    for (int64_t since_us = g_get_monotonic_time(); (pid = sql_number("%s", query)) == 0;)
        wait_a_moment(since_us, text("%s waits for the test's lock", program));
    return (int)pid;
}
