/* Values to and from PostgreSQL's binary formats. */
#pragma once

#include "base/id.h"

#include <glib.h>
#include <libpq-fe.h>

/* From the server's pg_type.dat; libpq has no header for them. */
enum db_type {
    DB_BOOL = 16,
    DB_BYTEA = 17,
    DB_INT8 = 20,
    DB_INT4 = 23,
    DB_TEXT = 25,
    DB_TID = 27,
    DB_XID = 28,
    DB_TIMESTAMPTZ = 1184,
    DB_UUID = 2950,
};

/* Borrows `bytes`, which is NULL for SQL's NULL. */
struct db_param {
    Oid type;
    const char *bytes;
    int length;
    bool is_text;
    bool is_inline;
    char small[ID_BYTES];
};

struct db_param db_int_param(int64_t value);
struct db_param db_time_param(int64_t instant);
struct db_param db_id_param(struct id id);
/* A value of any type, as SQL would write it. */
struct db_param db_literal_param(enum db_type type, const char *text);

static inline struct db_param db_text_param(const char *text)
{
    return db_literal_param(DB_TEXT, text);
}

/* An array being built in a buffer that the caller owns. */
struct db_array {
    GString *buffer;
    enum db_type element;
    uint32_t count;
};

struct db_array db_array_in(GString *buffer, enum db_type element);
/* NULL bytes add SQL's NULL. */
void db_array_add(struct db_array *array, const void *bytes, size_t size);
void db_array_add_int(struct db_array *array, int64_t value);
void db_array_add_time(struct db_array *array, int64_t instant);
/* Borrows the buffer. */
struct db_param db_array_param(const struct db_array *array);

/* These read a column that is not NULL, except where they say. Texts and bytes are borrowed. */
int64_t db_int(const PGresult *result, int row, int column);
int64_t db_time(const PGresult *result, int row, int column);
bool db_bool(const PGresult *result, int row, int column);
/* NULL gives the nil id. */
struct id db_id(const PGresult *result, int row, int column);
/* Also json and enums. NULL gives NULL. */
const char *db_text(const PGresult *result, int row, int column);
ProtobufCBinaryData db_bytes(const PGresult *result, int row, int column);

/* Of a bigint[] of one dimension without NULLs. */
size_t db_ints_count(const PGresult *result, int row, int column);
int64_t db_ints_at(const PGresult *result, int row, int column, size_t index);
