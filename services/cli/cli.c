#include "cli/cli.h"

#include "base/log.h"
#include "base/settings.h"
#include "cli.sql.h"
#include "core/decimal.h"

static struct db *open_with(const char *settings, enum db_access access)
{
    /* A role that sees only some rows then gets an error, not an empty list or a clean bill. */
    g_autofree char *all = g_strconcat("row_security=off ", settings, NULL);
    return db_new((struct db_options){setting_required(SETTING_DATABASE_URL), "sanad",
                                      g_intern_string(all), false, access});
}

struct db *open_database(const char *settings)
{
    return open_with(settings, DB_READ_WRITE);
}

struct db *open_database_read_only(const char *settings)
{
    return open_with(settings, DB_READ_ONLY);
}

void exit_for_fault(const struct db *db)
{
    log_fatal("PostgreSQL failed", "cause", db_fault(db)->message);
}

void exchange_or_exit(struct db *db)
{
    if (!db_exchange(db, OPERATOR_TIMEOUT))
        exit_for_fault(db);
}

bool awaits_recovery(struct db *db)
{
    size_t needed = db_queue(db, SQL_RECOVERY_NEEDED, NULL, 0);
    exchange_or_exit(db);
    return db_bool(db_result(db, needed), 0, 0);
}

struct id id_option(const char *option, const char *text)
{
    struct id id;
    if (!id_parse(text, strlen(text), &id))
        log_fatal("that is not a UUID", option, text);
    return id;
}

/* Both questions share one exchange, since a second would free the first one's result. */
const PGresult *find_stations(struct db *db, const struct options *options)
{
    size_t needed = db_queue(db, SQL_RECOVERY_NEEDED, NULL, 0);
    size_t found =
        DB_QUEUE(db, SQL_FIND_STATIONS,
                 options->station == NULL ? db_literal_param(DB_UUID, NULL)
                                          : db_id_param(id_option("--station", options->station)));
    exchange_or_exit(db);
    if (db_bool(db_result(db, needed), 0, 0))
        log_warning("these books have lost commits, and await `sanad recover`");
    if (options->station != NULL && PQntuples(db_result(db, found)) == 0)
        log_fatal("there is no such station (see `sanad station list`)", "--station",
                  options->station);
    return db_result(db, found);
}

json_t *json_of_any_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *next = line; *next != '\0'; next++)
        if (g_ascii_iscntrl(*next))
            *next = ' ';
    puts(line);
}

void print_json(json_t *json)
{
    json_dumpf(json, stdout, 0);
    putchar('\n');
    json_decref(json);
}

void print_object(const struct options *options, json_t *object)
{
    if (options->json) {
        print_json(object);
        return;
    }
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at))
        if (json_is_string(json_object_iter_value(at)))
            printf("%-11s %s\n", json_object_iter_key(at),
                   json_string_value(json_object_iter_value(at)));
    json_decref(object);
}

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

void print_tree(const struct options *options, json_t *object)
{
    if (options->json) {
        print_json(object);
        return;
    }
    print_members(object, 0);
    json_decref(object);
}

/* Row -1 is the heading. */
static const char *cell(const PGresult *rows, int row, int column)
{
    return row < 0 ? PQfname(rows, column) : PQgetvalue(rows, row, column);
}

static void print_table(const PGresult *rows)
{
    long *widths = g_new0(long, (size_t)PQnfields(rows));
    for (int row = -1; row < PQntuples(rows); row++)
        for (int column = 0; column < PQnfields(rows); column++)
            widths[column] = MAX(widths[column], g_utf8_strlen(cell(rows, row, column), -1));
    for (int row = -1; row < PQntuples(rows); row++)
        for (int column = 0; column < PQnfields(rows); column++) {
            const char *text = cell(rows, row, column);
            if (column + 1 == PQnfields(rows))
                puts(text);
            else
                printf("%s%*s", text, (int)(widths[column] - g_utf8_strlen(text, -1) + 2), "");
        }
    g_free(widths);
}

void print_rows(const struct options *options, const PGresult *rows)
{
    if (!options->json) {
        print_table(rows);
        return;
    }
    json_t *items = json_array();
    for (int row = 0; row < PQntuples(rows); row++) {
        json_t *item = json_object();
        for (int column = 0; column < PQnfields(rows); column++)
            json_object_set_new(item, PQfname(rows, column),
                                json_pack("s?", db_text(rows, row, column)));
        json_array_append_new(items, item);
    }
    print_json(json_pack("{so}", "items", items));
}
