#include "ingress/reads/reads.h"

#include "api/path.h"
#include "api/read_routes.h"
#include "core/decimal.h"
#include "ingress/reads/named_sql.h"
#include "ingress/reads/query.h"
#include "sheets/writing.h"

enum {
    USUAL_PAGE = 50,
    LARGEST_PAGE = 1000,
    EXPORT_PAGE = 2000,
    MOST_BINDINGS = 32
};

struct compiled_route {
    const struct read_route *route;
    struct named_sql sql, parent;
};

struct reads {
    GArray *routes;
};

struct read {
    struct query query;
    const struct compiled_route *compiled;
    int64_t page_size;
    struct {
        const char *name;
        struct db_param value;
    } bindings[MOST_BINDINGS];
    size_t binding_count;
};

static void clear_route(void *pointer)
{
    struct compiled_route *compiled = pointer;
    named_sql_clear(&compiled->sql);
    named_sql_clear(&compiled->parent);
}

struct reads *reads_new(void)
{
    struct reads *reads = g_new(struct reads, 1);
    reads->routes = g_array_new(FALSE, FALSE, sizeof(struct compiled_route));
    g_array_set_clear_func(reads->routes, clear_route);
    for (const struct read_route *route = read_routes(); route->path != NULL; route++) {
        struct compiled_route compiled = {
            route, named_sql_parse(route->sql),
            named_sql_parse(route->parent == NULL ? "" : route->parent)};
        g_array_append_val(reads->routes, compiled);
    }
    return reads;
}

void reads_free(struct reads *reads)
{
    g_array_unref(reads->routes);
    g_free(reads);
}

const void *reads_route_at(const struct reads *reads, const char *path, struct id *path_id)
{
    for (unsigned i = 0; i < reads->routes->len; i++) {
        const struct compiled_route *compiled =
            &g_array_index(reads->routes, struct compiled_route, i);
        if (path_match(compiled->route->path, path, path_id))
            return compiled;
    }
    return NULL;
}

static const struct term *query_term(const struct read *read, const char *name)
{
    const struct term *own = read->compiled->route->own_term;
    if (own != NULL && g_str_equal(own->name, name))
        return own;
    return term_named(name);
}

/* NULL for SQL's NULL. */
static struct db_param param_of(const struct term *term, const struct value *value)
{
    switch (term->type) {
    case TERM_ID:
        return db_literal_param(DB_UUID, value == NULL ? NULL : value->text);
    case TERM_FLAG:
        return db_literal_param(DB_BOOL, value == NULL ? NULL : value->text);
    case TERM_TIME:
        return value == NULL ? db_literal_param(DB_TIMESTAMPTZ, NULL)
                             : db_time_param(value->number);
    case TERM_COUNT:
    case TERM_DECIMAL:
    case TERM_MONEY:
        return value == NULL ? db_literal_param(DB_INT8, NULL) : db_int_param(value->number);
    default:
        return db_text_param(value == NULL ? NULL : value->text);
    }
}

static void bind_name(struct read *read, const char *name, struct db_param value)
{
    g_assert(read->binding_count < MOST_BINDINGS);
    read->bindings[read->binding_count].name = name;
    read->bindings[read->binding_count++].value = value;
}

static struct db_param *bound(struct read *read, const char *name)
{
    for (size_t i = 0; i < read->binding_count; i++)
        if (g_str_equal(read->bindings[i].name, name))
            return &read->bindings[i].value;
    return NULL;
}

static void bind_context(struct read *read)
{
    const struct exchange *exchange = read->query.exchange;
    const struct caller *caller = &exchange->caller;
    char *station = arena_text(exchange->arena, decimal_fixed(caller->station, 0).text);
    char *digits =
        arena_text(exchange->arena, decimal_fixed(caller->conventions.currency_digits, 0).text);
    bind_name(read, "id", db_id_param(exchange->path_id));
    bind_name(read, "station", db_literal_param(DB_INT4, station));
    bind_name(read, "digits", db_literal_param(DB_INT4, digits));
    bind_name(read, "zone", db_text_param(g_time_zone_get_identifier(caller->conventions.zone)));
    bind_name(read, "viewer", db_id_param(caller->member_id));
    bind_name(read, "viewer_device", db_id_param(caller->device_id));
    bind_name(read, "manager", db_literal_param(DB_BOOL, caller->manager ? "true" : "false"));
    bind_name(read, "exporting", db_literal_param(DB_BOOL, "false"));
    bind_name(read, "limit", db_int_param(USUAL_PAGE + 1));
    bind_name(read, "after", db_literal_param(DB_INT8, NULL));
    bind_name(read, "after_tie", db_literal_param(DB_INT8, NULL));
}

static const char *const cursor_names[] = {"after", "after_tie"};

/* A cursor is the last item's one or two numbers, joined by an underscore. */
static bool take_cursor(struct read *read, const char *text, struct complaint *complaint)
{
    g_auto(GStrv) parts = g_strsplit(text, "_", G_N_ELEMENTS(cursor_names));
    for (size_t i = 0; i < G_N_ELEMENTS(cursor_names) && parts[i] != NULL; i++) {
        int64_t number = 0;
        if (!g_ascii_string_to_signed(parts[i], 10, -INT64_MAX / 2, INT64_MAX / 2, &number, NULL))
            return complain(complaint, CURSOR_INVALID, "cursor", NULL);
        *bound(read, cursor_names[i]) = db_int_param(number);
    }
    return true;
}

/* The file is named after the last word of the path. */
static bool take_format(struct read *read, const char *text, struct complaint *complaint)
{
    if (!g_str_equal(text, "csv"))
        return *text == '\0' || g_str_equal(text, "json") ||
               complain(complaint, FIELD_NOT_A_CHOICE, "format", "json, csv");
    g_autoptr(GString) name = g_string_new(read->compiled->route->path);
    g_string_replace(name, "/{id}", "", 1);
    g_string_append(name, ".csv");
    read->query.download.file_name =
        arena_text(read->query.exchange->arena, strrchr(name->str, '/') + 1);
    read->query.download.media_type = CSV_MEDIA_TYPE;
    read->query.slow = true;
    return true;
}

static void set_page_size(struct read *read, int64_t size)
{
    read->page_size = size;
    *bound(read, "limit") = db_int_param(size + 1);
}

static bool take_parameter(struct query *query, const char *name, char *text,
                           struct complaint *complaint)
{
    struct read *read = (struct read *)query;
    const struct exchange *exchange = read->query.exchange;
    bool paged = read->compiled->route->paged;
    bool is_limit = paged && g_str_equal(name, "limit");
    if (paged && g_str_equal(name, "cursor"))
        return take_cursor(read, text, complaint);
    if (g_str_equal(name, "format"))
        return take_format(read, text, complaint);
    if (!is_limit &&
        (bound(read, name) != NULL ||
         !g_ptr_array_find_with_equal_func(read->compiled->sql.names, name, g_str_equal, NULL)))
        return complain(complaint, FIELD_UNKNOWN, name, NULL);
    if (*text == '\0') /* as a form sends a box left empty */
        return true;

    const struct term *term = query_term(read, name);
    struct value value;
    if (!exchange_read_parameter(exchange, term, text, &value, complaint))
        return false;
    if (is_limit)
        set_page_size(read, MIN(value.number, LARGEST_PAGE));
    else
        bind_name(read, term->name, param_of(term, &value));
    return term->type != TERM_TIME || query_note_time(query, name, value.number, complaint);
}

static void queue_named(struct read *read, struct db *db, const struct named_sql *sql)
{
    struct db_param params[MOST_BINDINGS];
    for (unsigned i = 0; i < sql->names->len; i++) {
        const struct db_param *given = bound(read, sql->names->pdata[i]);
        params[i] = given != NULL ? *given : param_of(query_term(read, sql->names->pdata[i]), NULL);
    }
    db_queue(db, sql->text, params, sql->names->len);
}

static void queue_sql(struct query *query, struct db *db)
{
    struct read *read = (struct read *)query;
    queue_named(read, db, &read->compiled->sql);
    if (read->compiled->route->parent != NULL)
        queue_named(read, db, &read->compiled->parent);
}

static void render_page(const PGresult *rows, int size, GString *body)
{
    g_string_append(body, "{\"items\":[");
    for (int row = 0; row < MIN(PQntuples(rows), size); row++)
        g_string_append(row == 0 ? body : g_string_append_c(body, ','), db_text(rows, row, 0));
    if (PQntuples(rows) <= size) {
        g_string_append(body, "],\"next_cursor\":null}");
        return;
    }
    g_string_append(body, "],\"next_cursor\":\"");
    for (int column = 1; column < PQnfields(rows); column++)
        g_string_append_printf(body, "%s%s", column == 1 ? "" : "_",
                               decimal_fixed(db_int(rows, size - 1, column), 0).text);
    g_string_append(body, "\"}");
}

static void write_sheet_row(GString *body, json_t *object, bool headed, GTimeZone *zone)
{
    if (!headed)
        sheet_write_names(body, object);
    sheet_write_values(body, object, zone);
}

/* A report's items are one table and its totals another, after an empty row, so that summing a
 * column does not count a total too. */
static void write_report(GString *body, json_t *report, GTimeZone *zone)
{
    const json_t *items = json_object_get(report, "items");
    size_t count = json_array_size(items);
    for (size_t i = 0; i < count; i++)
        write_sheet_row(body, json_array_get(items, i), i > 0, zone);
    if (items != NULL) {
        json_object_del(report, "items");
        json_object_del(report, "next_cursor");
        json_object_del(report, "subscriber");
    }
    if (json_object_size(report) > 0)
        write_sheet_row(g_string_append(body, count > 0 ? "\r\n" : ""), report, false, zone);
}

static void render_csv(struct read *read, const PGresult *rows, GString *body)
{
    struct download *download = &read->query.download;
    GTimeZone *zone = read->query.exchange->caller.conventions.zone;
    int count = MIN(PQntuples(rows), EXPORT_PAGE);
    bool begun = download->stream != NULL;
    g_string_append(body, begun ? "" : BYTE_ORDER_MARK);
    for (int row = 0; row < count; row++) {
        g_autoptr(json_t) object = json_loads(db_text(rows, row, 0), 0, NULL);
        if (read->compiled->route->paged)
            write_sheet_row(body, object, begun || row > 0, zone);
        else
            write_report(body, object, zone);
    }
    download->unfinished = PQntuples(rows) > count;
    for (int i = 0; download->unfinished && i < (int)G_N_ELEMENTS(cursor_names); i++)
        if (i + 1 < PQnfields(rows))
            *bound(read, cursor_names[i]) = db_int_param(db_int(rows, count - 1, i + 1));
}

static enum problem render(struct query *query, const struct db *db, GString *body)
{
    struct read *read = (struct read *)query;
    const struct read_route *route = read->compiled->route;
    const PGresult *rows = db_result(db, 1);
    if (route->parent != NULL && PQntuples(db_result(db, 2)) == 0)
        return route->not_found;
    if (!route->paged && PQntuples(rows) == 0)
        return route->not_found;
    if (query->download.file_name != NULL)
        render_csv(read, rows, body);
    else if (route->paged)
        render_page(rows, (int)read->page_size, body);
    else
        g_string_append(body, db_text(rows, 0, 0));
    return PROBLEM_NONE;
}

void serve_read(struct exchange *exchange)
{
    const struct compiled_route *compiled = exchange->route;
    if (compiled->route->managers_only && !exchange->caller.manager) {
        exchange_refuse(exchange, FORBIDDEN);
        return;
    }
    struct read *read = ARENA_ARRAY(exchange->arena, struct read, 1);
    read->query = (struct query){.exchange = exchange,
                                 .slow = compiled->route->slow,
                                 .queue_sql = queue_sql,
                                 .render = render};
    read->compiled = compiled;
    read->page_size = USUAL_PAGE;
    bind_context(read);
    struct complaint complaint;
    if (!query_take_parameters(&read->query, take_parameter, &complaint)) {
        exchange_complain(exchange, &complaint);
        return;
    }
    if (read->query.download.file_name != NULL) { /* a list is exported whole */
        set_page_size(read, EXPORT_PAGE);
        *bound(read, "exporting") = db_literal_param(DB_BOOL, "true");
    }
    query_run(&read->query);
}
