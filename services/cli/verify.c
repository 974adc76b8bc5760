/* Each file in checks/ recomputes one thing for station $1, and gives a line for each fault. */
#include "checks.sql.h"
#include "cli/cli.h"

#define AS_CHECK(name, sql) {name, sql},

static const struct {
    const char *name, *sql;
} checks[] = {SQL_FILES(AS_CHECK)};

/* PostgreSQL cannot share a window or a full join between cores, so whole checks run side by side.
 * Hash joins suit them whatever the statistics say. */
#define CHECKER_SETTINGS                                              \
    "enable_nestloop=off enable_mergejoin=off jit=off work_mem=64MB " \
    "max_parallel_workers_per_gather=0 plan_cache_mode=force_custom_plan"
#define BEGIN_READING "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

enum {
    CHECKERS = 4,
    CHECKS = G_N_ELEMENTS(checks)
};

struct audit {
    const char *station;
    int next_check;         /* taken atomically */
    GStrv findings[CHECKS]; /* each written by the checker that took it */
};

struct checker {
    struct db *db;
    struct audit *audit;
    GThread *thread;
};

/* One snapshot, so that the books can be checked while they are being written. */
static void share_snapshot(const struct checker *checkers)
{
    struct db *first = checkers[0].db;
    db_queue(first, BEGIN_READING, NULL, 0);
    size_t exported = db_queue(first, "SELECT pg_export_snapshot()", NULL, 0);
    exchange_or_exit(first);
    g_autofree char *import =
        g_strdup_printf("SET TRANSACTION SNAPSHOT '%s'", db_text(db_result(first, exported), 0, 0));
    for (size_t i = 1; i < CHECKERS; i++) {
        db_queue(checkers[i].db, BEGIN_READING, NULL, 0);
        db_queue(checkers[i].db, import, NULL, 0);
        exchange_or_exit(checkers[i].db);
    }
}

static GStrv lines_in(const PGresult *rows)
{
    GStrv lines = g_new0(char *, (size_t)PQntuples(rows) + 1);
    for (int row = 0; row < PQntuples(rows); row++)
        lines[row] = g_strdup(PQgetvalue(rows, row, 0));
    return lines;
}

/* Returns the connection if it failed. */
static void *run_checks(void *pointer)
{
    const struct checker *checker = pointer;
    struct audit *audit = checker->audit;
    struct db *db = checker->db;
    for (int i; (i = g_atomic_int_add(&audit->next_check, 1)) < CHECKS;) {
        size_t found = DB_QUEUE(db, checks[i].sql, db_literal_param(DB_INT4, audit->station));
        if (!db_exchange(db, OPERATOR_TIMEOUT)) {
            g_atomic_int_set(&audit->next_check, CHECKS);
            return db;
        }
        audit->findings[i] = lines_in(db_result(db, found));
    }
    db_queue(db, "COMMIT", NULL, 0);
    return db_exchange(db, OPERATOR_TIMEOUT) ? NULL : db;
}

static void run_audit(struct checker *checkers, struct audit *audit)
{
    share_snapshot(checkers);
    for (size_t i = 0; i < CHECKERS; i++) {
        checkers[i].audit = audit;
        checkers[i].thread = g_thread_new("checker", run_checks, &checkers[i]);
    }
    const struct db *failed = NULL;
    for (size_t i = 0; i < CHECKERS; i++) {
        const struct db *db = g_thread_join(checkers[i].thread);
        failed = failed != NULL ? failed : db;
    }
    if (failed != NULL)
        exit_for_fault(failed);
}

static int verify_station(struct checker *checkers, const char *number, const char *id)
{
    struct audit audit = {.station = number};
    run_audit(checkers, &audit);
    int faults = 0;
    for (size_t i = 0; i < CHECKS; i++) {
        g_auto(GStrv) lines = audit.findings[i];
        for (char **line = lines; *line != NULL; line++, faults++)
            printf("station %s: %s: %s\n", id, checks[i].name, *line);
    }
    return faults;
}

static int verify_stations(const PGresult *stations)
{
    struct checker checkers[CHECKERS];
    for (size_t i = 0; i < CHECKERS; i++)
        checkers[i] = (struct checker){.db = open_database_read_only(CHECKER_SETTINGS)};
    int faults = 0;
    for (int row = 0; row < PQntuples(stations); row++) {
        g_autofree char *number = g_strdup_printf("%d", (int)db_int(stations, row, 0));
        faults += verify_station(checkers, number, id_text(db_id(stations, row, 1)).text);
    }
    for (size_t i = 0; i < CHECKERS; i++)
        db_free(checkers[i].db);
    return faults;
}

int run_verify(const struct options *options)
{
    g_autoptr(Db) lister = open_database_read_only("jit=off");
    const PGresult *stations = find_stations(lister, options);
    int faults = verify_stations(stations);
    int count = PQntuples(stations);
    printf("Checked %d station%s: ", count, count == 1 ? "" : "s");
    if (faults == 0)
        puts("the books are sound.");
    else
        printf("%d fault%s.\n", faults, faults == 1 ? "" : "s");
    return faults > 0;
}
