/* Each file in checks/ recomputes one thing for station $1, and gives a line for each fault. */
#include "checks.sql.h"
#include "cli/cli.h"

#define AS_CHECK(name, sql) {name, sql},

static const struct {
    const char *name, *sql;
} checks[] = {SQL_FILES(AS_CHECK)};

/* One snapshot, so that the books can be checked while they are being written. */
static int verify_station(struct db *db, const char *number, const char *id)
{
    db_queue(db, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", NULL, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        DB_QUEUE(db, checks[i].sql, db_literal_param(DB_INT4, number));
    db_queue(db, "COMMIT", NULL, 0);
    exchange_or_exit(db);

    int faults = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        const PGresult *rows = db_result(db, i + 1);
        for (int row = 0; row < PQntuples(rows); row++, faults++)
            printf("station %s: %s: %s\n", id, checks[i].name, PQgetvalue(rows, row, 0));
    }
    return faults;
}

int run_verify(const struct options *options)
{
    g_autoptr(Db) lister = open_database("jit=off");
    g_autoptr(Db) db = open_database("enable_nestloop=off jit=off work_mem=64MB "
                                     "plan_cache_mode=force_custom_plan");
    const PGresult *stations = find_stations(lister, options);
    int faults = 0;
    for (int row = 0; row < PQntuples(stations); row++) {
        g_autofree char *number = g_strdup_printf("%d", (int)db_int(stations, row, 0));
        faults += verify_station(db, number, id_text(db_id(stations, row, 1)).text);
    }
    int count = PQntuples(stations);
    printf("Checked %d station%s: ", count, count == 1 ? "" : "s");
    if (faults == 0)
        puts("the books are sound.");
    else
        printf("%d fault%s.\n", faults, faults == 1 ? "" : "s");
    return faults > 0;
}
