#include "database.h"

#include "waiting.h"

/* A server that is struck says so to each of its sessions. */
static void ignore_notice(G_GNUC_UNUSED void *unused, G_GNUC_UNUSED const char *message)
{
}

PGconn *database_connect(void)
{
    PGconn *session = PQconnectdb(g_getenv("SANAD_DATABASE_URL"));
    PQsetNoticeProcessor(session, ignore_notice, NULL);
    return session;
}

static bool succeeded(const PGresult *result)
{
    return PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK;
}

bool database_executes(PGconn *session, const char *statement)
{
    g_autoptr(PGresult) result = PQexec(session, statement);
    return succeeded(result);
}

static PGresult *result_of(const char *statement)
{
    for (double since_s = now_s();;) {
        g_autoptr(PGconn) session = database_connect();
        g_autoptr(PGresult) result = PQexec(session, statement);
        if (succeeded(result))
            return g_steal_pointer(&result);
        keep_waiting(since_s, "this succeeded: %s\n%s", statement, PQerrorMessage(session));
    }
}

void database_execute(const char *statement)
{
    PQclear(result_of(statement));
}

int64_t database_number(const char *query, ...)
{
    va_list arguments;
    va_start(arguments, query);
    g_autofree char *whole = g_strdup_vprintf(query, arguments);
    va_end(arguments);
    g_autoptr(PGresult) rows = result_of(whole);
    if (PQntuples(rows) != 1)
        give_up("%s gave %d rows", whole, PQntuples(rows));
    return g_ascii_strtoll(PQgetvalue(rows, 0, 0), NULL, 10);
}
