/* A batch's working copy of the rows that it touches. No I/O: books/store.h fills and saves it.
 *
 * The rules simply look rows up and change them. A row that has not been loaded looks absent and
 * is noted as wanted; the batch then loads what is wanted and decides again from the start, so an
 * outcome never depends on what happened to be in memory. Changes since the last mark can be
 * undone, which is how a refusal leaves no trace. */
#pragma once

#include "base/arena.h"
#include "books/tables.h"

struct books;

/* The books own every row. `expected_bytes` is a guess at their size. */
struct books *books_new(size_t expected_bytes);
void books_free(struct books *books);

typedef struct books Books;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Books, books_free)

/* Both give NULL if there is no such row or it is not loaded yet. Only a found row may be changed,
 * and only until the next mark. */
void *books_find(struct books *books, enum table table, struct row_key key);
const void *books_peek(struct books *books, enum table table, struct row_key key);

/* A walk along rows that each name the next, such as a subscriber's invoices. Always walk with
 * this: the further it has come, the more rows the next load fetches, so a long chain takes a few
 * loads where books_peek would take one for each row. */
struct chain {
    struct books *books;
    enum table table;
    size_t link_offset;
    struct row_key next;
    int64_t walked;
};

struct chain books_chain(struct books *books, enum table table, struct row_key first);
/* As books_peek. NULL at the chain's end. */
const void *chain_next(struct chain *chain);

/* Copies in a new row, and returns the copy. */
void *books_add(struct books *books, enum table table, const void *row);

void books_mark(struct books *books);
void books_undo(struct books *books);
/* Undoes everything since the rows were loaded, and empties books_arena. */
void books_restart(struct books *books);
/* Whether some row has been asked for and not loaded. */
bool books_want_rows(const struct books *books);

/* For what the rules make: new and changed rows, texts and answers. */
struct arena *books_arena(const struct books *books);

/* What the batch has cost so far. */
struct books_cost {
    size_t bytes;
    int64_t links_walked;
};

struct books_cost books_cost(const struct books *books);

/* For hash tables whose keys point at a row's key. */
unsigned row_key_hash(const void *pointer);
int row_key_matches(const void *a, const void *b);

/* What the store sees of one key. */
struct slot {
    struct row_key key;
    const void *stored; /* as loaded; NULL if the database has none */
    void *row;          /* as it is now; NULL if there is none */
    bool loaded, wanted;
    unsigned saved_at_mark;
    unsigned links_wanted;        /* rows of its chain to load after it */
    uint8_t place[6], version[4]; /* its ctid and xmin */
};

struct shelf {
    GHashTable *by_key;
    GPtrArray *slots;    /* in the order first touched */
    GPtrArray *wanted;   /* slots */
    GPtrArray *appended; /* rows, of a table without keys */
};

/* NULL if the batch has not touched the table. */
const struct shelf *books_shelf(const struct books *books, enum table table);
struct slot *books_slot(struct books *books, enum table table, struct row_key key);
/* Says that every wanted row has been looked for. */
void books_settle_wants(struct books *books);
/* For rows as they were loaded, which outlast a restart. */
struct arena *books_loaded_arena(const struct books *books);
