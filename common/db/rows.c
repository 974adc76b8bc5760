#include "db/rows.h"

void db_rows_add(struct db_rows *rows, const struct db_param *cells, size_t width)
{
    g_assert(width <= MOST_ROW_COLUMNS);
    for (; rows->width < width; rows->width++)
        rows->columns[rows->width] = db_array_in(g_string_new(NULL), cells[rows->width].type);
    for (size_t i = 0; i < width; i++) {
        const char *bytes = cells[i].is_inline ? cells[i].small : cells[i].bytes;
        bool is_text = cells[i].is_text && bytes != NULL;
        db_array_add(&rows->columns[i], bytes, is_text ? strlen(bytes) : (size_t)cells[i].length);
    }
    rows->count++;
}

void db_queue_rows(struct db *db, const char *sql, const struct db_rows *rows)
{
    struct db_param params[MOST_ROW_COLUMNS];
    for (size_t i = 0; i < rows->width; i++)
        params[i] = db_array_param(&rows->columns[i]);
    if (rows->count > 0)
        db_queue(db, sql, params, rows->width);
}

void db_rows_clear(struct db_rows *rows)
{
    for (size_t i = 0; i < rows->width; i++)
        g_string_free(rows->columns[i].buffer, TRUE);
    *rows = (struct db_rows){0};
}
