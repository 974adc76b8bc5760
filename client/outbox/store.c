#include "outbox/store.h"

#include "outbox.sql.h"
#include "outbox/search.h"

#include <assert.h>
#include <string.h>

/* Each brings a file from the version that is its index to the next. */
static const char *const schema_steps[] = {SQL_SCHEMA, SQL_SCHEMA_2};

enum {
    SCHEMA_VERSION = COUNT_OF(schema_steps),
    BUSY_TIMEOUT_MS = 10000,
    LONGEST_PAUSE_MS = 20,
    LEAST_SQLITE = 3038000 /* for ->> and unixepoch */
};

static bool check(sanad_outbox *outbox, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
        call_fail(outbox, SANAD_STORAGE, sqlite3_errmsg(outbox->db));
    return call_is_sound(outbox);
}

static sqlite3_stmt *prepare(sanad_outbox *outbox, const char *sql)
{
    size_t place = 0;
    while (outbox->statements[place].sql != NULL && outbox->statements[place].sql != sql)
        place++;
    assert(place < MOST_STATEMENTS - 1);
    sqlite3_stmt **prepared = &outbox->statements[place].prepared;
    if (*prepared == NULL &&
        check(outbox,
              sqlite3_prepare_v3(outbox->db, sql, -1, SQLITE_PREPARE_PERSISTENT, prepared, NULL)))
        outbox->statements[place].sql = sql;
    return *prepared;
}

json_t *store_ask(sanad_outbox *outbox, const char *sql, const struct argument *arguments,
                  size_t count)
{
    sqlite3_stmt *statement = call_is_sound(outbox) ? prepare(outbox, sql) : NULL;
    if (statement == NULL)
        return NULL;
    for (int i = 0; i < (int)count; i++)
        check(outbox, arguments[i].is_number
                          ? sqlite3_bind_int64(statement, i + 1, arguments[i].number)
                          : sqlite3_bind_text(statement, i + 1, arguments[i].text, -1, NULL));

    json_t *answer = NULL;
    if (call_is_sound(outbox) && sqlite3_step(statement) == SQLITE_ROW &&
        sqlite3_column_type(statement, 0) != SQLITE_NULL) {
        answer = json_loads((const char *)sqlite3_column_text(statement, 0), JSON_DECODE_ANY, NULL);
        if (answer == NULL)
            call_fail(outbox, SANAD_STORAGE, "the file holds JSON that cannot be read");
    }
    check(outbox, sqlite3_reset(statement)); /* which repeats the step's error */
    sqlite3_clear_bindings(statement);
    return answer;
}

void store_run(sanad_outbox *outbox, const char *sql)
{
    json_decref(store_ask(outbox, sql, NULL, 0));
}

void store_begin_reading(sanad_outbox *outbox)
{
    store_run(outbox, "BEGIN");
}

void store_begin_writing(sanad_outbox *outbox)
{
    store_run(outbox, "BEGIN IMMEDIATE");
}

int32_t store_end(sanad_outbox *outbox)
{
    store_run(outbox, "COMMIT");
    if (outbox->db != NULL && !sqlite3_get_autocommit(outbox->db))
        sqlite3_exec(outbox->db, "ROLLBACK", NULL, NULL, NULL);
    return (int32_t)outbox->result;
}

static int try_connecting(sanad_outbox *outbox, const char *file)
{
    int code = sqlite3_open(file, &outbox->db);
    return code != SQLITE_OK ? code : sqlite3_exec(outbox->db, SQL_CONFIGURE, NULL, NULL, NULL);
}

/* Leaving WAL mode needs the file to itself, and does not wait for it. Two handles that try at once
 * are in each other's way, so each lets go of the file, for a time of its own. */
static void connect_to(sanad_outbox *outbox, const char *file)
{
    int code = try_connecting(outbox, file);
    for (int waited_ms = 0; code == SQLITE_BUSY && waited_ms < BUSY_TIMEOUT_MS;) {
        store_close(outbox);
        unsigned char jitter = 0;
        sqlite3_randomness(sizeof jitter, &jitter);
        waited_ms += sqlite3_sleep(1 + jitter % LONGEST_PAUSE_MS);
        code = try_connecting(outbox, file);
    }
    if (!check(outbox, code))
        return;
    sqlite3_busy_timeout(outbox->db, BUSY_TIMEOUT_MS);
    check(outbox, search_add_functions(outbox->db));
}

static int64_t schema_version(sanad_outbox *outbox)
{
    json_auto_t *version = store_ask(outbox, "PRAGMA user_version", NULL, 0);
    return json_integer_value(version);
}

static void ensure_schema(sanad_outbox *outbox)
{
    if (schema_version(outbox) == SCHEMA_VERSION)
        return;
    store_begin_writing(outbox);
    int64_t version = schema_version(outbox);
    if (version < 0 || version > SCHEMA_VERSION)
        call_fail(outbox, SANAD_STORAGE, "the file was made by a newer release");
    for (; version < SCHEMA_VERSION && call_is_sound(outbox); version++)
        check(outbox, sqlite3_exec(outbox->db, schema_steps[version], NULL, NULL, NULL));
    store_end(outbox);
}

void store_open(sanad_outbox *outbox, const char *file)
{
    if (sqlite3_libversion_number() < LEAST_SQLITE)
        call_fail(outbox, SANAD_STORAGE, "SQLite 3.38 or later is needed");
    else
        connect_to(outbox, file);
    ensure_schema(outbox);
    if (!call_is_sound(outbox))
        store_close(outbox);
}

void store_close(sanad_outbox *outbox)
{
    for (size_t i = 0; i < MOST_STATEMENTS; i++)
        sqlite3_finalize(outbox->statements[i].prepared);
    memset(outbox->statements, 0, sizeof outbox->statements);
    sqlite3_close(outbox->db);
    outbox->db = NULL;
}
