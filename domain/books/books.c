#include "books/books.h"

/* A walk loads ahead this many times the links that it has walked, within these bounds. */
enum {
    CHAIN_GROWTH = 8,
    FEWEST_LINKS_AHEAD = 3,
    MOST_LINKS_AHEAD = 8192
};

/* How to take back one change: restore a slot, or drop a table's newest appended row. */
struct change {
    enum table table;
    struct slot *slot;
    const void *before;
};

struct books {
    struct arena *loaded, *decided;
    size_t expected_bytes;
    int64_t links_walked;
    struct shelf shelves[TABLE_COUNT];
    GArray *changes; /* since the mark */
    unsigned mark;
    bool wanting;
};

struct books *books_new(size_t expected_bytes)
{
    struct books *books = g_new0(struct books, 1);
    books->loaded = arena_new(expected_bytes);
    books->decided = arena_new(expected_bytes);
    books->expected_bytes = expected_bytes;
    books->changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    books->mark = 1;
    return books;
}

void books_free(struct books *books)
{
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        struct shelf *shelf = &books->shelves[table];
        if (shelf->slots == NULL)
            continue;
        g_hash_table_unref(shelf->by_key);
        g_ptr_array_unref(shelf->slots);
        g_ptr_array_unref(shelf->wanted);
        g_ptr_array_unref(shelf->appended);
    }
    g_array_unref(books->changes);
    arena_unref(books->loaded);
    arena_unref(books->decided);
    g_free(books);
}

unsigned row_key_hash(const void *pointer)
{
    const struct row_key *key = pointer;
    return id_hash(&key->id) ^ (unsigned)key->station;
}

int row_key_matches(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct row_key)) == 0;
}

static struct shelf *open_shelf(struct books *books, enum table table)
{
    struct shelf *shelf = &books->shelves[table];
    if (shelf->slots == NULL)
        *shelf = (struct shelf){g_hash_table_new(row_key_hash, row_key_matches), g_ptr_array_new(),
                                g_ptr_array_new(), g_ptr_array_new()};
    return shelf;
}

struct slot *books_slot(struct books *books, enum table table, struct row_key key)
{
    g_assert(table_info(table)->kind != KIND_LOG);
    struct shelf *shelf = open_shelf(books, table);
    struct slot *slot = g_hash_table_lookup(shelf->by_key, &key);
    if (slot == NULL) {
        slot = ARENA_ARRAY(books->loaded, struct slot, 1);
        slot->key = key;
        g_hash_table_add(shelf->by_key, slot);
        g_ptr_array_add(shelf->slots, slot);
    }
    return slot;
}

static void *copy_row(struct books *books, enum table table, const void *row)
{
    return row == NULL ? NULL : arena_copy(books->decided, row, table_info(table)->row_size);
}

/* The slot moves on to a copy, so the row as it was stays whole for books_undo. */
static void save_for_undo(struct books *books, enum table table, struct slot *slot)
{
    if (slot->saved_at_mark == books->mark)
        return;
    slot->saved_at_mark = books->mark;
    g_array_append_vals(books->changes, &(struct change){table, slot, slot->row}, 1);
    slot->row = copy_row(books, table, slot->row);
}

static struct slot *ask(struct books *books, enum table table, struct row_key key)
{
    if (!id_is_set(key.id))
        return NULL;
    struct slot *slot = books_slot(books, table, key);
    if (slot->row != NULL)
        return slot;
    if (!slot->loaded && !slot->wanted) {
        slot->wanted = books->wanting = true;
        g_ptr_array_add(books->shelves[table].wanted, slot);
    }
    return NULL;
}

const void *books_peek(struct books *books, enum table table, struct row_key key)
{
    const struct slot *slot = ask(books, table, key);
    return slot == NULL ? NULL : slot->row;
}

struct chain books_chain(struct books *books, enum table table, struct row_key first)
{
    const struct table_info *info = table_info(table);
    return (struct chain){books, table, table_column(info, info->link)->offset, first, 0};
}

const void *chain_next(struct chain *chain)
{
    const char *row = books_peek(chain->books, chain->table, chain->next);
    if (row != NULL) {
        memcpy(&chain->next.id, row + chain->link_offset, sizeof chain->next.id);
        chain->walked++;
        chain->books->links_walked++;
    } else if (id_is_set(chain->next.id)) {
        struct slot *slot = books_slot(chain->books, chain->table, chain->next);
        int64_t ahead = CLAMP(CHAIN_GROWTH * chain->walked, FEWEST_LINKS_AHEAD, MOST_LINKS_AHEAD);
        slot->links_wanted = MAX(slot->links_wanted, (unsigned)ahead);
    }
    return row;
}

void *books_find(struct books *books, enum table table, struct row_key key)
{
    struct slot *slot = ask(books, table, key);
    if (slot == NULL)
        return NULL;
    save_for_undo(books, table, slot);
    return slot->row;
}

void *books_add(struct books *books, enum table table, const void *row)
{
    void *copy = copy_row(books, table, row);
    struct slot *slot = NULL;
    if (table_info(table)->kind != KIND_LOG) {
        struct row_key key;
        memcpy(&key, row, sizeof key);
        slot = books_slot(books, table, key);
    }
    if (slot != NULL && slot->row == NULL) {
        save_for_undo(books, table, slot);
        slot->row = copy;
    } else { /* a second row under one key goes this way too, for the database to refuse */
        g_ptr_array_add(open_shelf(books, table)->appended, copy);
        g_array_append_vals(books->changes, &(struct change){.table = table}, 1);
    }
    return copy;
}

void books_mark(struct books *books)
{
    books->mark++;
    g_array_set_size(books->changes, 0);
}

void books_undo(struct books *books)
{
    for (unsigned i = 0; i < books->changes->len; i++) {
        const struct change *change = &g_array_index(books->changes, struct change, i);
        GPtrArray *appended = books->shelves[change->table].appended;
        if (change->slot != NULL)
            change->slot->row = (void *)change->before;
        else
            g_ptr_array_remove_index(appended, appended->len - 1);
    }
    books_mark(books);
}

void books_restart(struct books *books)
{
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        struct shelf *shelf = &books->shelves[table];
        if (shelf->slots == NULL)
            continue;
        g_ptr_array_set_size(shelf->appended, 0);
        for (unsigned i = 0; i < shelf->slots->len; i++) {
            struct slot *slot = shelf->slots->pdata[i];
            slot->row = (void *)slot->stored; /* books_find copies it before any change */
        }
    }
    arena_unref(books->decided);
    books->decided = arena_new(books->expected_bytes);
    books_mark(books);
}

bool books_want_rows(const struct books *books)
{
    return books->wanting;
}

void books_settle_wants(struct books *books)
{
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        GPtrArray *wanted = books->shelves[table].wanted;
        if (wanted == NULL)
            continue;
        for (unsigned i = 0; i < wanted->len; i++)
            ((struct slot *)wanted->pdata[i])->loaded = true;
        g_ptr_array_set_size(wanted, 0);
    }
    books->wanting = false;
}

const struct shelf *books_shelf(const struct books *books, enum table table)
{
    return books->shelves[table].slots == NULL ? NULL : &books->shelves[table];
}

struct arena *books_arena(const struct books *books)
{
    return books->decided;
}

struct arena *books_loaded_arena(const struct books *books)
{
    return books->loaded;
}

struct books_cost books_cost(const struct books *books)
{
    return (struct books_cost){arena_bytes(books->loaded) + arena_bytes(books->decided),
                               books->links_walked};
}
