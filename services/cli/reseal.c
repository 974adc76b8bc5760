/* Seals every stored credential again under the first key, so that the others can be dropped. */
#include "base/log.h"
#include "base/secrets.h"
#include "cli.sql.h"
#include "cli/cli.h"
#include "commands.sql.h"

struct resealing {
    struct db *db;
    const PGresult *columns; /* of sealed_columns.sql */
    int64_t station;
    struct id station_id;
    size_t opened, shut;
};

struct replacement {
    const char *sql;
    struct id row_id;
    char *sealed_base64;
};

static void reseal_column(struct resealing *job, int column, const PGresult *rows,
                          GArray *replacements)
{
    g_autoptr(Arena) arena = arena_new(4096);
    for (int row = 0; row < PQntuples(rows); row++) {
        const char *secret = secret_open(arena, job->station_id, db_bytes(rows, row, 1));
        if (secret == NULL) {
            log_error("none of SANAD_SECRET_KEYS opens a secret", "station",
                      id_text(job->station_id).text, "column", db_text(job->columns, column, 0));
            job->shut++;
            continue;
        }
        ProtobufCBinaryData sealed = secret_seal(arena, job->station_id, secret);
        struct replacement replacement = {db_text(job->columns, column, 2), db_id(rows, row, 0),
                                          g_base64_encode(sealed.data, sealed.len)};
        g_array_append_val(replacements, replacement);
        job->opened++;
    }
}

static void clear_replacement(void *replacement)
{
    g_free(((struct replacement *)replacement)->sealed_base64);
}

/* Under the station's lock, so that a credential saved meanwhile is not overwritten. */
static void reseal_station(struct resealing *job, bool dry_run)
{
    db_queue(job->db, "BEGIN ISOLATION LEVEL READ COMMITTED", NULL, 0);
    size_t lock = DB_QUEUE(job->db, SQL_AWAIT_STATION, db_int_param(job->station));
    for (int column = 0; column < PQntuples(job->columns); column++)
        DB_QUEUE(job->db, db_text(job->columns, column, 1), db_int_param(job->station));
    exchange_or_exit(job->db);

    g_autoptr(GArray) replacements = g_array_new(FALSE, FALSE, sizeof(struct replacement));
    g_array_set_clear_func(replacements, clear_replacement);
    for (int column = 0; column < PQntuples(job->columns); column++)
        reseal_column(job, column, db_result(job->db, lock + 1 + (size_t)column), replacements);

    for (unsigned i = 0; i < replacements->len && !dry_run; i++) {
        const struct replacement *each = &g_array_index(replacements, struct replacement, i);
        DB_QUEUE(job->db, each->sql, db_int_param(job->station), db_id_param(each->row_id),
                 db_text_param(each->sealed_base64));
    }
    db_queue(job->db, "COMMIT", NULL, 0);
    exchange_or_exit(job->db);
}

int run_reseal(const struct options *options)
{
    if (!secrets_available())
        log_fatal("SANAD_SECRET_KEYS must hold the new key, and after it the old ones");
    g_autoptr(Db) lister = open_database("jit=off");
    g_autoptr(Db) db = open_database("jit=off");
    size_t columns = db_queue(lister, SQL_SEALED_COLUMNS, NULL, 0);
    const PGresult *stations = find_stations(lister, options);
    struct resealing job = {.db = db, .columns = db_result(lister, columns)};
    for (int row = 0; row < PQntuples(stations); row++) {
        job.station = db_int(stations, row, 0);
        job.station_id = db_id(stations, row, 1);
        reseal_station(&job, options->dry_run);
    }
    printf("Secrets %s: %zu. Secrets that no key opens: %zu.\n",
           options->dry_run ? "that these keys open" : "resealed", job.opened, job.shut);
    return job.shut > 0;
}
