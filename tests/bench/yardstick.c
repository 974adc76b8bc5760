#include "yardstick.h"

#include "request.h"

#include <string.h>

#define YARDSTICK_DATABASE "sanad_yardstick"

/* Through the environment, to keep the password off the command line. */
static void point_pgbench_at(PGconn *database)
{
    g_setenv("PGHOST", PQhost(database), TRUE);
    g_setenv("PGPORT", PQport(database), TRUE);
    g_setenv("PGUSER", PQuser(database), TRUE);
    g_setenv("PGPASSWORD", PQpass(database), TRUE);
    g_setenv("PGDATABASE", YARDSTICK_DATABASE, TRUE);
    g_unsetenv("PGHOSTADDR");
    g_unsetenv("PGSERVICE");
    g_unsetenv("PGOPTIONS");
}

static double transactions_per_second(unsigned clients, int seconds)
{
    static const char label[] = "\ntps = ";
    unsigned threads = MIN(clients, g_get_num_processors());
    g_autofree char *report =
        run_program((const char *[]){"pgbench", "-M", "prepared", "-c", DECIMAL(clients), "-j",
                                     DECIMAL(threads), "-T", DECIMAL((guint64)seconds), NULL});
    const char *figure = strstr(report, label);
    if (figure == NULL)
        fail("pgbench printed no rate:\n%s", report);
    return g_ascii_strtod(figure + strlen(label), NULL);
}

struct yardstick yardstick_measure(PGconn *database, int seconds)
{
    database_execute(database, "DROP DATABASE IF EXISTS " YARDSTICK_DATABASE);
    database_execute(database, "CREATE DATABASE " YARDSTICK_DATABASE);
    point_pgbench_at(database);
    g_free(run_program((const char *[]){"pgbench", "--initialize", "--scale", "20", NULL}));
    transactions_per_second(8, seconds); /* Sanad gets a warm-up, so pgbench does too. */

    struct yardstick yardstick = {0};
    for (unsigned clients = 8; clients <= 32; clients *= 2) {
        double rate = transactions_per_second(clients, seconds);
        note("  pgbench, %u clients: %.0f a second", clients, rate);
        yardstick.per_second = MAX(yardstick.per_second, rate);
    }
    yardstick.lone_ms = 1000 / transactions_per_second(1, seconds);
    database_execute(database, "DROP DATABASE " YARDSTICK_DATABASE " WITH (FORCE)");
    return yardstick;
}
