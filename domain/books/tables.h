/* How each row maps to its table. books/table_sql.c makes the SQL from this. */
#pragma once

#include "books/rows.h"

/* In the order of the features, and so of their inserts, which the foreign keys need. */
/* clang-format off */
enum table {
#define TABLE(name, ...) TABLE_##name,
#define LOG(name, ...) TABLE_##name,
#define VIEW(name, ...) TABLE_##name,
#include "books/each_table.def"
    TABLE_COUNT
};
/* clang-format on */

enum table_kind {
    KIND_TABLE,
    KIND_LOG,
    KIND_VIEW,
};

/* A bit for each of a table's columns. */
typedef uint32_t column_set;

enum column_type {
    COLUMN_INT,
    COLUMN_TIME,
    COLUMN_BOOL,
    COLUMN_ID,
    COLUMN_TEXT,
    COLUMN_JSON,
    COLUMN_BYTES,
    COLUMN_LABEL,
    COLUMN_NUMBERS,
};

struct column {
    const char *name;
    enum column_type type;
    size_t offset, size;
    const struct labels *labels;
    bool optional;   /* a number or a time that may be NULL */
    bool write_only; /* no rule reads it, so it is not loaded */
};

/* What a trigger refuses, whoever asks. */
enum table_guard {
    GUARD_DEFAULT,      /* GUARD_KEEP_HISTORY if it has `updates`, or else GUARD_APPEND_ONLY */
    GUARD_APPEND_ONLY,  /* UPDATE, DELETE and TRUNCATE */
    GUARD_KEEP_HISTORY, /* DELETE and TRUNCATE */
    GUARD_NONE,
};

#define ALL_COLUMNS "*"

struct table_info {
    enum table_kind kind;
    size_t row_size;
    const struct column *columns;
    size_t column_count;
    const char *name; /* for a view, its query */
    const char *link; /* the column that names the next row of its chain, if it has one */

    /* `sanad migrate` derives the table's grants and its guard from these (schema/definitions.c).
     * A list of columns is written as in SQL, or is ALL_COLUMNS. */
    const char *updates; /* the columns that a worker may update; by default none */
    const char *shown;   /* the columns that the ingress may read; by default all */
    bool no_inserts;     /* a worker may not add rows */
    enum table_guard guard;
};

const struct table_info *table_info(enum table table);
/* It must exist. */
const struct column *table_column(const struct table_info *table, const char *name);
