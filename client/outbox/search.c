#include "outbox/search.h"

#include "core/folding.h"
#include "core/search.h"
#include "outbox/handle.h"

#include <stdlib.h>
#include <string.h>

/* In names.words, before each meter's serial: char(31) in SQL. */
#define SERIAL_MARK "\x1f"

enum rank {
    NOT_FOUND,
    FOUND,
    FOUND_EXACTLY
};

static const char *text_of(sqlite3_value *value)
{
    const char *text = (const char *)sqlite3_value_text(value);
    return text != NULL ? text : "";
}

/* Takes `key`. */
static void give_key(sqlite3_context *context, char *key)
{
    if (key == NULL)
        sqlite3_result_error_nomem(context);
    else
        sqlite3_result_text(context, key, -1, free);
}

static void call_name_key(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    give_key(context, name_key(text_of(values[0])));
}

static void call_serial_key(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    give_key(context, serial_key(text_of(values[0])));
}

static void call_subscriber_key(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    give_key(context, subscriber_key(text_of(values[0]), text_of(values[1]), text_of(values[2])));
}

static void call_phone_digits(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    give_key(context, phone_digits(text_of(values[0])));
}

static void call_same_phone(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    sqlite3_result_int(context, same_phone(text_of(values[0]), text_of(values[1])));
}

/* As on the server, the words must all be in the subscriber's key or all in one serial's. */
static void call_search_rank(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const char *query = text_of(values[1]);
    enum rank rank = NOT_FOUND;
    for (const char *key = text_of(values[0]); *key != '\0' && rank != FOUND_EXACTLY;) {
        size_t size = strcspn(key, SERIAL_MARK);
        if (search_finds(key, size, query))
            rank = search_finds_exactly(key, size, query) ? FOUND_EXACTLY : FOUND;
        key += size + (key[size] != '\0');
    }
    sqlite3_result_int(context, (int)rank);
}

int search_add_functions(sqlite3 *db)
{
    static const struct {
        const char *name;
        int arguments;
        void (*call)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {
        {"name_key", 1, call_name_key},
        {"serial_key", 1, call_serial_key},
        {"subscriber_key", 3, call_subscriber_key},
        {"phone_digits", 1, call_phone_digits},
        {"same_phone", 2, call_same_phone},
        {"search_rank", 2, call_search_rank},
    };
    int code = SQLITE_OK;
    for (size_t i = 0; i < COUNT_OF(functions) && code == SQLITE_OK; i++)
        code = sqlite3_create_function(db, functions[i].name, functions[i].arguments,
                                       SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, NULL,
                                       functions[i].call, NULL, NULL);
    return code;
}
