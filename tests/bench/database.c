#include "database.h"

enum {
    RELAY_PATIENCE_S = 120,
    RELAY_POLL_US = 20 * 1000,
};

static PGresult *query(PGconn *database, const char *sql)
{
    PGresult *result = PQexec(database, sql);
    if (PQresultStatus(result) != PGRES_TUPLES_OK && PQresultStatus(result) != PGRES_COMMAND_OK)
        fail("%s\n%s", sql, PQerrorMessage(database));
    return result;
}

static gint64 query_number(PGconn *database, const char *sql)
{
    PGresult *result = query(database, sql);
    gint64 number = g_ascii_strtoll(PQgetvalue(result, 0, 0), NULL, 10);
    PQclear(result);
    return number;
}

PGconn *database_connect(void)
{
    PGconn *database = PQconnectdb(stack_variable("SANAD_DATABASE_URL"));
    if (PQstatus(database) != CONNECTION_OK)
        fail("%s", PQerrorMessage(database));
    if (query_number(database, "SELECT count(*) FROM pg_settings WHERE setting = 'off' AND name IN "
                               "('fsync', 'synchronous_commit', 'full_page_writes')") > 0)
        fail("fsync, synchronous_commit and full_page_writes must be on");
    database_execute(database, "SET client_min_messages = warning");
    return database;
}

void database_execute(PGconn *database, const char *sql)
{
    PQclear(query(database, sql));
}

gint64 database_bytes(PGconn *database)
{
    return query_number(database, "SELECT pg_database_size(current_database())");
}

/* From the stations' counters, which `sanad verify` proves, since counting millions of rows would
 * disturb what is measured next. */
guint64 database_entries(PGconn *database)
{
    return (guint64)query_number(database, "SELECT sum(last_entry) FROM stations");
}

guint64 database_payments(PGconn *database)
{
    return (guint64)query_number(database, "SELECT count(*) FROM payments");
}

#define BACKLOG_OF(name)                                                  \
    "SELECT sum(s.last_event - coalesce(c.position, 0)) FROM stations s " \
    "LEFT JOIN relay_cursors c ON c.station = s.station AND c.relay = '" name "'"

struct backlog database_backlog(PGconn *database)
{
    return (struct backlog){.sms = query_number(database, BACKLOG_OF("sms")),
                            .events = query_number(database, BACKLOG_OF("events"))};
}

double database_await_relays(PGconn *database)
{
    gint64 started_at_us = g_get_monotonic_time();
    for (;;) {
        struct backlog backlog = database_backlog(database);
        if (backlog.sms == 0 && backlog.events == 0)
            return seconds_since(started_at_us);
        if (seconds_since(started_at_us) > RELAY_PATIENCE_S)
            fail("the relays did not catch up in %d seconds", RELAY_PATIENCE_S);
        g_usleep(RELAY_POLL_US);
    }
}
