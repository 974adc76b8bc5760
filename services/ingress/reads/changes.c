#include "ingress/reads/changes.h"

#include "ingress.sql.h"
#include "ingress/http/gzip.h"
#include "ingress/reads/query.h"

#include <event2/http.h>

enum {
    USUAL_PAGE = 500,
    LARGEST_PAGE = 1000,
    PAGE_BYTES = 2 * 1024 * 1024, /* which the largest page of one-meter accounts does not reach */
    MOST_KEYS = 200               /* the request line then passes a proxy's usual 8 KiB */
};

/* A cursor is these numbers joined by underscores. Only a snapshot's has the last. */
enum cursor_part {
    CURSOR_EVENT,
    CURSOR_STAMP,
    CURSOR_SNAPSHOT,
    CURSOR_PARTS
};

struct changes {
    struct query query;
    struct db_param cursor[CURSOR_PARTS];
    int64_t page_size;
    struct id *keys;
    size_t key_count;
};

static bool take_cursor(struct changes *changes, const char *text, struct complaint *complaint)
{
    g_auto(GStrv) parts = g_strsplit(text, "_", CURSOR_PARTS);
    if (g_strv_length(parts) <= CURSOR_STAMP)
        return complain(complaint, CURSOR_INVALID, "cursor", NULL);
    changes->cursor[CURSOR_SNAPSHOT] = db_literal_param(DB_INT8, NULL);
    for (size_t i = 0; i < CURSOR_PARTS && parts[i] != NULL; i++) {
        int64_t number = 0;
        if (!g_ascii_string_to_signed(parts[i], 10, 0, INT64_MAX / 2, &number, NULL))
            return complain(complaint, CURSOR_INVALID, "cursor", NULL);
        changes->cursor[i] = db_int_param(number);
    }
    return true;
}

static bool take_keys(struct changes *changes, const char *text, struct complaint *complaint)
{
    g_auto(GStrv) keys = g_strsplit(text, ",", -1);
    changes->key_count = g_strv_length(keys);
    if (changes->key_count > MOST_KEYS)
        return complain(complaint, TOO_MANY_OPERATIONS, "keys", "200");
    changes->keys = ARENA_ARRAY(changes->query.exchange->arena, struct id, changes->key_count);
    for (size_t i = 0; i < changes->key_count; i++)
        if (!id_parse(keys[i], strlen(keys[i]), &changes->keys[i]))
            return complain(complaint, FIELD_NOT_A_UUID, "keys", NULL);
    return true;
}

static bool take_limit(struct changes *changes, char *text, struct complaint *complaint)
{
    const struct exchange *exchange = changes->query.exchange;
    struct reader reader = {exchange->arena, exchange->caller.conventions, complaint};
    struct value value;
    if (!value_from_text(&reader, term_named("limit"), "limit", text, strlen(text), &value))
        return false;
    changes->page_size = MIN(value.number, LARGEST_PAGE);
    return true;
}

static bool take_parameter(struct query *query, const char *name, char *text,
                           struct complaint *complaint)
{
    struct changes *changes = (struct changes *)query;
    if (g_str_equal(name, "cursor"))
        return *text == '\0' || take_cursor(changes, text, complaint);
    if (g_str_equal(name, "keys"))
        return *text == '\0' || take_keys(changes, text, complaint);
    if (g_str_equal(name, "limit"))
        return *text == '\0' || take_limit(changes, text, complaint);
    return complain(complaint, FIELD_UNKNOWN, name, NULL);
}

static void queue_sql(struct query *query, struct db *db)
{
    const struct changes *changes = (struct changes *)query;
    g_autoptr(GString) buffer = g_string_new(NULL);
    struct db_array keys = db_array_in(buffer, DB_UUID);
    for (size_t i = 0; i < changes->key_count; i++)
        db_array_add(&keys, &changes->keys[i], ID_BYTES);
    DB_QUEUE(db, SQL_CHANGES_PAGE, changes->cursor[CURSOR_EVENT], changes->cursor[CURSOR_STAMP],
             changes->cursor[CURSOR_SNAPSHOT], db_int_param(changes->page_size),
             db_array_param(&keys), db_id_param(query->exchange->caller.member_id),
             db_int_param(PAGE_BYTES));
}

static enum problem render(struct query *query, const struct db *db, GString *body)
{
    const PGresult *rows = db_result(db, 1);
    if (PQntuples(rows) == 0)
        return FEED_CURSOR_EXPIRED;
    g_string_append(body, db_text(rows, 0, 0));
    if (query->encoding != NULL)
        gzip_compress(body);
    return PROBLEM_NONE;
}

void serve_changes(struct exchange *exchange)
{
    const char *encodings =
        evhttp_find_header(evhttp_request_get_input_headers(exchange->request), "Accept-Encoding");
    struct db_param none = db_literal_param(DB_INT8, NULL);
    struct changes *changes = ARENA_ARRAY(exchange->arena, struct changes, 1);
    *changes = (struct changes){.query = {.exchange = exchange,
                                          .queue_sql = queue_sql,
                                          .render = render,
                                          .encoding = gzip_is_accepted(encodings) ? "gzip" : NULL},
                                .cursor = {none, none, db_int_param(0)},
                                .page_size = USUAL_PAGE};
    exchange_add_header(exchange, "Vary", "Accept-Encoding");
    struct complaint complaint;
    if (query_take_parameters(&changes->query, take_parameter, &complaint))
        query_run(&changes->query);
    else
        exchange_complain(exchange, &complaint);
}
