/* Rows gathered for one statement, which takes each column as an array. Start with zeros. */
#pragma once

#include "db/db.h"

enum {
    MOST_ROW_COLUMNS = 12
};

struct db_rows {
    struct db_array columns[MOST_ROW_COLUMNS];
    size_t width, count;
};

/* Copies the cells. A literal must be a text or NULL. */
void db_rows_add(struct db_rows *rows, const struct db_param *cells, size_t width);

#define DB_ADD_ROW(rows, ...)                                 \
    db_rows_add(rows, (const struct db_param[]){__VA_ARGS__}, \
                sizeof((const struct db_param[]){__VA_ARGS__}) / sizeof(struct db_param))

/* Queues nothing if there are no rows. */
void db_queue_rows(struct db *db, const char *sql, const struct db_rows *rows);
void db_rows_clear(struct db_rows *rows);
