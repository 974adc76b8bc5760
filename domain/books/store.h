/* Moves a batch's books to and from PostgreSQL. The caller holds the stations' locks, and makes
 * the exchange that carries what these queue. */
#pragma once

#include "books/books.h"
#include "db/db.h"

/* Where in the exchange each table's rows will be. */
struct load {
    bool asked[TABLE_COUNT];
    size_t place[TABLE_COUNT];
};

struct load store_queue_load(struct db *db, const struct books *books);
/* After the exchange. This restarts the books. */
void store_take_load(const struct db *db, const struct load *load, struct books *books);

/* Queues an update of every changed column, and an insert of every new row. */
void store_queue_save(struct db *db, const struct books *books);
