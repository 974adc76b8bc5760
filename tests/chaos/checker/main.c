/* Judges a run by what its clients saw. It loads their files and the topics into temporary tables
 * (evidence.sql) beside the books; each query in rules/ then lists the offences against one rule.
 *
 * Usage: chaos-checker DIRECTORY, with SANAD_DATABASE_URL (the owner's) and SANAD_KAFKA_BROKERS.
 * Exits with 0 if every rule holds, 1 if any is broken, and 2 if it cannot tell. */
#include "topics.h"
#include "trouble.h"

#include <glob.h>
#include <libpq-fe.h>
#include <stdbool.h>

enum {
    OFFENCES_SHOWN = 10
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

static const char *required(const char *variable)
{
    if (g_getenv(variable) == NULL)
        cannot("work without %s", variable);
    return g_getenv(variable);
}

static char *contents_of(const char *path)
{
    char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, NULL))
        cannot("read %s", path);
    return contents;
}

static PGresult *execute(PGconn *database, const char *sql)
{
    PGresult *result = PQexec(database, sql);
    if (result == NULL || PQresultStatus(result) == PGRES_FATAL_ERROR)
        cannot("run %s\n%s", sql, PQerrorMessage(database));
    return result;
}

static void load(PGconn *database, const char *table, const char *lines)
{
    const size_t piece = 1 << 20;
    g_autofree char *copy = g_strdup_printf("COPY %s FROM STDIN", table);
    g_autofree char *analyse = g_strdup_printf("ANALYZE %s", table);
    PQclear(execute(database, copy));
    for (size_t size; (size = strnlen(lines, piece)) > 0; lines += size)
        PQputCopyData(database, lines, (int)size);
    PQputCopyEnd(database, NULL);
    g_autoptr(PGresult) result = PQgetResult(database);
    if (PQresultStatus(result) != PGRES_COMMAND_OK)
        cannot("load %s: %s", table, PQerrorMessage(database));
    printf("read %s: %s\n", table, PQcmdTuples(result));
    PQclear(execute(database, analyse));
}

static void load_evidence(PGconn *database, const char *directory)
{
    static const char *const files[] = {"history", "charges", "texts", "deliveries",
                                        "broken_records"};
    static const struct {
        const char *table, *topic;
        unsigned fields[4];
    } topics[] = {{"sms_topic", "sanad.notifications.sms", {1, 2}},
                  {"events_topic", "sanad.events", {1}},
                  {"dead_letters_topic", "sanad.dead-letters", {2, 3, 4}}};
    g_autofree char *tables = contents_of(CHECKER_DIR "/evidence.sql");
    PQclear(execute(database, tables));
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(directory, files[i], NULL);
        g_autofree char *lines = contents_of(path);
        load(database, files[i], lines);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        g_autoptr(GString) lines =
            read_topic(required("SANAD_KAFKA_BROKERS"), topics[i].topic, topics[i].fields);
        load(database, topics[i].table, lines->str);
    }
}

static bool rule_holds(PGconn *database, const char *path)
{
    g_autofree char *rule = g_path_get_basename(path);
    *strrchr(rule, '.') = '\0';
    g_autofree char *query = contents_of(path);
    g_autofree char *sorted = g_strdup_printf("SELECT * FROM (%s) offences ORDER BY 1", query);
    g_autoptr(PGresult) offences = execute(database, sorted);
    int count = PQntuples(offences);
    for (int row = 0; row < MIN(count, OFFENCES_SHOWN); row++) {
        printf("BROKEN %s:", rule);
        for (int column = 0; column < PQnfields(offences); column++)
            printf(" %s", PQgetvalue(offences, row, column));
        printf("\n");
    }
    if (count > OFFENCES_SHOWN)
        printf("BROKEN %s: and %d more\n", rule, count - OFFENCES_SHOWN);
    if (count == 0)
        printf("holds %s\n", rule);
    return count == 0;
}

static bool rules_hold(PGconn *database)
{
    glob_t rules;
    if (glob(CHECKER_DIR "/rules/*.sql", 0, NULL, &rules) != 0)
        cannot("find the rules in %s", CHECKER_DIR);
    bool all_hold = true;
    for (size_t i = 0; i < rules.gl_pathc; i++)
        all_hold &= rule_holds(database, rules.gl_pathv[i]);
    globfree(&rules);
    return all_hold;
}

/* The product's own audit, as a second opinion. */
static bool verify_passes(void)
{
    g_autofree char *findings = NULL;
    int status = 0;
    if (!g_spawn_command_line_sync("sanad verify", &findings, NULL, &status, NULL))
        cannot("run %s", "sanad verify");
    if (status == 0)
        printf("holds sanad_verify_passes\n");
    else
        printf("BROKEN sanad_verify_passes: %.2000s\n", findings);
    return status == 0;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        cannot("tell what to check. Usage: %s DIRECTORY", argv[0]);
    g_autoptr(PGconn) database = PQconnectdb(required("SANAD_DATABASE_URL"));
    load_evidence(database, argv[1]);
    bool all_hold = rules_hold(database);
    return verify_passes() && all_hold ? 0 : 1;
}
