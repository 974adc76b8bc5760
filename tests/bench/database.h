/* What the benchmark asks PostgreSQL directly, as the owner. */
#pragma once

#include "support.h"

#include <libpq-fe.h>

/* Events that each relay has yet to pass, over all stations. */
struct backlog {
    gint64 sms;
    gint64 events;
};

/* Refuses a server that does not flush its commits. */
PGconn *database_connect(void);

void database_execute(PGconn *database, const char *sql);

/* Of the ledger: one for each payment or invoice. */
guint64 database_entries(PGconn *database);
guint64 database_payments(PGconn *database);

gint64 database_bytes(PGconn *database);

struct backlog database_backlog(PGconn *database);

/* Waits until both relays have caught up, and returns the seconds that it took. */
double database_await_relays(PGconn *database);
