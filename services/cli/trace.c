/* The story is told in SQL, for the API too. This finds its station, and prints it. */
#include "api/values.h"
#include "base/decimal.h"
#include "base/log.h"
#include "cli.sql.h"
#include "cli/cli.h"

static bool says_nothing(const json_t *value)
{
    return json_is_null(value) || (json_is_array(value) && json_array_size(value) == 0);
}

static void print_members(json_t *object, int indent);

static void print_value(const char *name, json_t *value, int indent)
{
    if (says_nothing(value))
        return;
    if (!json_is_object(value) && !json_is_array(value)) {
        g_autofree char *other = json_dumps(value, JSON_ENCODE_ANY);
        print_line("%*s%-*s %s", indent, "", MAX(24 - indent, 0), name,
                   json_is_string(value) ? json_string_value(value) : other);
        return;
    }
    print_line("%*s%s", indent, "", name);
    print_members(value, indent + 2);
    for (size_t i = 0; i < json_array_size(value); i++)
        print_value(decimal_fixed((int64_t)i + 1, 0).text, json_array_get(value, i), indent + 2);
}

static void print_members(json_t *object, int indent)
{
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        print_value(json_object_iter_key(at), json_object_iter_value(at), indent);
}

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
    g_autoptr(Db) finder = open_database("jit=off");
    g_autoptr(Db) db = open_database("jit=off");
    size_t found = DB_QUEUE(finder, SQL_STATIONS_THAT_KNOW, db_id_param(id));
    exchange_or_exit(finder);
    const PGresult *stations = db_result(finder, found);
    for (int row = 0; row < PQntuples(stations); row++) {
        g_autoptr(json_t) story =
            json_pack("{ss ss}", "station_id", id_text(db_id(stations, row, 1)).text, "station",
                      db_text(stations, row, 2));
        json_object_update_new(story, story_in(db, db_int(stations, row, 0), id));
        if (options->json)
            print_json(json_incref(story));
        else
            print_members(story, 0);
    }
    if (PQntuples(stations) == 0)
        log_error("no outcome is recorded: it was never sent, or is still on its way", "KEY",
                  options->operand);
    return PQntuples(stations) == 0;
}
