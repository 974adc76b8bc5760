/* The story is told in SQL, for the API too. This finds its station, and prints it. */
#include "api/values.h"
#include "base/log.h"
#include "cli.sql.h"
#include "cli/cli.h"

/* As the ingress would see it, which is without the providers' secrets. */
static json_t *story_in(struct db *db, int64_t station, struct id id)
{
    DB_QUEUE(db, SQL_ENTER_AS_INGRESS, db_int_param(station));
    size_t story = DB_QUEUE(db, "SELECT trace($1, NULL)", db_id_param(id));
    exchange_or_exit(db);
    return json_loads(db_text(db_result(db, story), 0, 0), 0, NULL);
}

/* Keys are chosen by clients, so several stations may have the same one. */
int run_trace(const struct options *options)
{
    struct id id = id_option("KEY", options->operand);
    g_autoptr(Db) finder = open_database_read_only("jit=off");
    g_autoptr(Db) db = open_database_read_only("jit=off");
    size_t found = DB_QUEUE(finder, SQL_STATIONS_THAT_KNOW, db_id_param(id));
    exchange_or_exit(finder);
    const PGresult *stations = db_result(finder, found);
    for (int row = 0; row < PQntuples(stations); row++) {
        json_t *story = json_pack("{ss ss}", "station_id", id_text(db_id(stations, row, 1)).text,
                                  "station", db_text(stations, row, 2));
        json_object_update_new(story, story_in(db, db_int(stations, row, 0), id));
        print_tree(options, story);
    }
    if (PQntuples(stations) == 0)
        log_error("no outcome is recorded: it was never sent, or is still on its way", "KEY",
                  options->operand);
    return PQntuples(stations) == 0;
}
