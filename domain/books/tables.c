#include "books/tables.h"

#include <glib.h>

/* clang-format off */
#define AT(field) .offset = offsetof(Row, field), .size = sizeof(((Row *)NULL)->field)
#define DESCRIBE_INT(name)           {#name, COLUMN_INT, AT(name)},
#define DESCRIBE_TIME(name)          {#name, COLUMN_TIME, AT(name)},
#define DESCRIBE_OPTIONAL_INT(name)  {#name, COLUMN_INT, AT(name), .optional = true},
#define DESCRIBE_OPTIONAL_TIME(name) {#name, COLUMN_TIME, AT(name), .optional = true},
#define DESCRIBE_BOOL(name)          {#name, COLUMN_BOOL, AT(name)},
#define DESCRIBE_ID(name)            {#name, COLUMN_ID, AT(name)},
#define DESCRIBE_TEXT(name)          {#name, COLUMN_TEXT, AT(name)},
#define DESCRIBE_JSON(name)          {#name, COLUMN_JSON, AT(name), .write_only = true},
#define DESCRIBE_BYTES(name)         {#name, COLUMN_BYTES, AT(name)},
#define DESCRIBE_NUMBERS(name)       {#name, COLUMN_NUMBERS, AT(name)},
#define DESCRIBE_LABEL(name, set)    {#name, COLUMN_LABEL, AT(name), .labels = &set##_labels},
#define DESCRIBE_STRUCT(name, type)
/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name takes none. */
#define DESCRIBE_INT_IN(name, part)  {#name "_" #part, COLUMN_INT, AT(name.part)},
#define DESCRIBE_BOOL_IN(name, part) {#name "_" #part, COLUMN_BOOL, AT(name.part)},
/* NOLINTEND(bugprone-macro-parentheses) */
#define AS_COLUMN(type, ...) DESCRIBE_##type(__VA_ARGS__)

/* Each table is described in a function, where `Row` can name its struct. */
#define DESCRIBE(table, row, kind, ...) \
    static const struct table_info *describe_##table(void) \
    { \
        typedef struct row Row; \
        static const struct column columns[] = {row##_COLUMNS(AS_COLUMN)}; \
        _Static_assert(G_N_ELEMENTS(columns) <= 8 * sizeof(column_set), \
                       #row " has more columns than a column_set or a query's parameters hold"); \
        static const struct table_info info = {kind, sizeof(Row), columns, G_N_ELEMENTS(columns), \
                                               .name = __VA_ARGS__}; \
        return &info; \
    }
#define TABLE(row, ...) DESCRIBE(row, row, KIND_TABLE, __VA_ARGS__)
#define LOG(row, ...) DESCRIBE(row, row, KIND_LOG, __VA_ARGS__)
#define VIEW(name, row, ...) DESCRIBE(name, row, KIND_VIEW, __VA_ARGS__)
#include "books/each_table.def"

static const struct table_info *(*const describe[TABLE_COUNT])(void) = {
#define TABLE(name, ...) describe_##name,
#define LOG(name, ...) describe_##name,
#define VIEW(name, ...) describe_##name,
#include "books/each_table.def"
};
/* clang-format on */

const struct table_info *table_info(enum table table)
{
    return describe[table]();
}

const struct column *table_column(const struct table_info *table, const char *name)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (g_str_equal(table->columns[i].name, name))
            return &table->columns[i];
    g_error("%s has no column %s", table->name, name);
}
