/* The rows that the rules work on. The migrations say what each column means.
 *
 * A feature's tables.def lists a row's columns once, in a macro row_COLUMNS(X), each as
 * X(TYPE, name), and then says what the row is:
 *
 *     TABLE(row, "table", options)      rows that are added, found by their KEY and changed
 *     LOG(row, "table", options)        rows that are only added
 *     ROW(row)                          only the struct, for a view
 *     VIEW(name, row, "query", options) rows that are found, and changed only in memory
 *     CLAIM, COUNT, STATION_COUNT       common views, defined below
 *
 * That yields `struct row`, TABLE_row or TABLE_name, and its struct table_info (books/tables.h),
 * whose fields are the options.
 *
 * Rows are flat values: what they point at is never changed, only replaced. SQL's NULL is NONE for
 * a number or a time, the nil id, a NULL pointer, or zero for a label. */
#pragma once

#include "api/labels.h"
#include "base/id.h"
#include "core/none.h"

struct numbers {
    size_t count;
    const int64_t *at;
};

/* What a meter's live invoices, up to one of them, have used of that one's billing cycle. */
struct cycle_tally {
    int64_t cycle, latest_cycle;
    int64_t consumption;
    bool fee_charged;
};

/* Every row that can be found starts with these two. */
struct row_key {
    int64_t station;
    struct id id;
};

/* clang-format off */
#define KEY(X) X(INT, station) X(ID, id)

/* The unique names, in the column `digest`, of the rows for which `holds`. */
#define CLAIM(name, table, digest, holds) \
    VIEW(name, claim, "SELECT station, " digest " AS id, true AS taken FROM " table " WHERE " holds)
/* For each value of the column `owner`, its rows that are `in_use`, and the others. */
#define COUNT(name, table, owner, in_use) \
    VIEW(name, row_count, \
         "SELECT station, " owner " AS id, count(*) FILTER (WHERE " in_use ") AS in_use," \
         " count(*) FILTER (WHERE NOT " in_use ") AS retired FROM " table " GROUP BY 1, 2")
/* The station's rows for which `counted`, under the station's own id. */
#define STATION_COUNT(name, table, counted) \
    VIEW(name, row_count, \
         "SELECT station, id, 0::bigint AS retired, (SELECT count(*) FROM " table \
         " WHERE station = s.station AND " counted ") AS in_use FROM stations s")

/* The types of column. Each is its field in the struct, and then what a new row starts with. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TYPE_INT(use, name)            use(int64_t name;, )
#define TYPE_TIME(use, name)           use(int64_t name;, )
#define TYPE_OPTIONAL_INT(use, name)   use(int64_t name;, .name = NONE,)
#define TYPE_OPTIONAL_TIME(use, name)  use(int64_t name;, .name = NONE,)
#define TYPE_BOOL(use, name)           use(bool name;, )
#define TYPE_ID(use, name)             use(struct id name;, )
#define TYPE_TEXT(use, name)           use(const char *name;, )
#define TYPE_JSON(use, name)           use(const char *name;, ) /* written, and never loaded */
#define TYPE_BYTES(use, name)          use(ProtobufCBinaryData name;, )
#define TYPE_NUMBERS(use, name)        use(struct numbers name;, )
#define TYPE_LABEL(use, name, set)     use(enum set name;, )
#define TYPE_STRUCT(use, name, type)   use(struct type name;, ) /* whose parts follow it: */
#define TYPE_INT_IN(use, name, part)
#define TYPE_BOOL_IN(use, name, part)
/* NOLINTEND(bugprone-macro-parentheses) */

#define USE_FIELD(field, ...) field
#define USE_START(field, ...) __VA_ARGS__
#define AS_FIELD(type, ...) TYPE_##type(USE_FIELD, __VA_ARGS__)
#define AS_START(type, ...) TYPE_##type(USE_START, __VA_ARGS__)

#define ROW(row) struct row { row##_COLUMNS(AS_FIELD) };
#define TABLE(row, ...) ROW(row)
#define LOG(row, ...) ROW(row)
#include "books/each_table.def"

/* A row from designated initialisers. Whatever may be NULL, and is left out, is NULL. */
#define NEW_ROW(row, ...) ((struct row){row##_COLUMNS(AS_START) __VA_ARGS__})
/* clang-format on */
