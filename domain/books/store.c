#include "books/store.h"

#include "books/columns.h"
#include "books/table_sql.h"

enum {
    MOST_ARRAYS = 8 * sizeof(column_set),
    MOST_LINKS_IN_LOAD = 16384 /* of one table, since a result is held whole in memory */
};

/* The parameters of one statement. */
struct arrays {
    struct db_array at[MOST_ARRAYS];
    size_t count;
};

static struct db_array *next_array(struct arrays *arrays, enum db_type type, size_t rows)
{
    g_assert(arrays->count < MOST_ARRAYS);
    struct db_array *array = &arrays->at[arrays->count++];
    *array = db_array_in(g_string_sized_new(64 + rows * (sizeof(int32_t) + ID_BYTES)), type);
    return array;
}

/* Frees both the text and the arrays. */
static size_t queue(struct db *db, char *sql, struct arrays *arrays)
{
    struct db_param params[MOST_ARRAYS];
    for (size_t i = 0; i < arrays->count; i++)
        params[i] = db_array_param(&arrays->at[i]);
    size_t place = db_queue(db, sql, params, arrays->count);
    for (size_t i = 0; i < arrays->count; i++)
        g_string_free(arrays->at[i].buffer, TRUE);
    g_free(sql);
    return place;
}

static bool wants_links(const GPtrArray *wanted)
{
    for (unsigned i = 0; i < wanted->len; i++)
        if (((const struct slot *)wanted->pdata[i])->links_wanted > 0)
            return true;
    return false;
}

/* Chains share the load evenly, and one that wants less leaves more for those after it. */
static void add_links(struct db_array *links, const GPtrArray *wanted)
{
    unsigned left = MOST_LINKS_IN_LOAD;
    for (unsigned i = 0; i < wanted->len; i++) {
        const struct slot *slot = wanted->pdata[i];
        unsigned share = MIN(slot->links_wanted, left / (wanted->len - i));
        db_array_add_int(links, share);
        left -= share;
    }
}

static size_t queue_load(struct db *db, const struct table_info *table, const GPtrArray *wanted)
{
    struct arrays keys = {0};
    struct db_array *stations = next_array(&keys, DB_INT8, wanted->len);
    struct db_array *ids = next_array(&keys, DB_UUID, wanted->len);
    for (unsigned i = 0; i < wanted->len; i++) {
        const struct slot *slot = wanted->pdata[i];
        db_array_add_int(stations, slot->key.station);
        db_array_add(ids, &slot->key.id, ID_BYTES);
    }
    if (!wants_links(wanted))
        return queue(db, sql_to_load(table), &keys);
    add_links(next_array(&keys, DB_INT8, wanted->len), wanted);
    return queue(db, sql_to_load_chains(table), &keys);
}

struct load store_queue_load(struct db *db, const struct books *books)
{
    struct load load = {0};
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        const struct shelf *shelf = books_shelf(books, table);
        load.asked[table] = shelf != NULL && shelf->wanted->len > 0;
        if (load.asked[table])
            load.place[table] = queue_load(db, table_info(table), shelf->wanted);
    }
    return load;
}

static void take_row(struct books *books, enum table table, const PGresult *result, int tuple)
{
    const struct table_info *info = table_info(table);
    struct arena *arena = books_loaded_arena(books);
    struct row_key key = {db_int(result, tuple, 0), db_id(result, tuple, 1)};
    struct slot *slot = books_slot(books, table, key);
    if (slot->loaded) /* chains may overlap */
        return;
    void *row = arena_zeroed(arena, info->row_size);
    int field = 0;
    for (size_t i = 0; i < info->column_count; i++)
        if (!info->columns[i].write_only)
            column_receive(&info->columns[i], row, arena, result, tuple, field++);
    slot->stored = row;
    slot->loaded = true;
    if (info->kind != KIND_VIEW) {
        memcpy(slot->place, PQgetvalue(result, tuple, field), sizeof slot->place);
        memcpy(slot->version, PQgetvalue(result, tuple, field + 1), sizeof slot->version);
    }
}

void store_take_load(const struct db *db, const struct load *load, struct books *books)
{
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        if (!load->asked[table])
            continue;
        const PGresult *result = db_result(db, load->place[table]);
        for (int tuple = 0; tuple < PQntuples(result); tuple++)
            take_row(books, table, result, tuple);
    }
    books_settle_wants(books);
    books_restart(books);
}

static void add_columns(struct arrays *arrays, const struct table_info *table, column_set columns,
                        const GPtrArray *rows)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (!column_is_in(columns, i))
            continue;
        const struct column *column = &table->columns[i];
        struct db_array *array = next_array(arrays, column_wire_type(column), rows->len);
        for (unsigned row = 0; row < rows->len; row++)
            column_send(column, rows->pdata[row], array);
    }
}

static column_set changed_columns(const struct table_info *table, const struct slot *slot)
{
    column_set changed = 0;
    if (slot->stored != NULL && slot->row != slot->stored)
        for (size_t i = 0; i < table->column_count; i++)
            if (column_differs(&table->columns[i], slot->stored, slot->row))
                changed |= 1U << i;
    return changed;
}

static void queue_update(struct db *db, const struct table_info *table, const struct shelf *shelf)
{
    g_autoptr(GPtrArray) slots = g_ptr_array_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    column_set columns = 0;
    for (unsigned i = 0; i < shelf->slots->len; i++) {
        struct slot *slot = shelf->slots->pdata[i];
        column_set changed = changed_columns(table, slot);
        if (changed == 0)
            continue;
        columns |= changed;
        g_ptr_array_add(slots, slot);
        g_ptr_array_add(rows, slot->row);
    }
    if (columns == 0)
        return;

    struct arrays arrays = {0};
    add_columns(&arrays, table, columns, rows);
    struct db_array *places = next_array(&arrays, DB_TID, slots->len);
    struct db_array *versions = next_array(&arrays, DB_XID, slots->len);
    for (unsigned i = 0; i < slots->len; i++) {
        const struct slot *slot = slots->pdata[i];
        db_array_add(places, slot->place, sizeof slot->place);
        db_array_add(versions, slot->version, sizeof slot->version);
    }
    queue(db, sql_to_update(table, columns), &arrays);
}

/* A column that is NULL in every row need not be sent, and in a plain batch many are. */
static column_set filled_columns(const struct table_info *table, const GPtrArray *rows)
{
    column_set filled = 0;
    for (size_t i = 0; i < table->column_count; i++)
        for (unsigned row = 0; row < rows->len && !column_is_in(filled, i); row++)
            if (!column_is_null(&table->columns[i], rows->pdata[row]))
                filled |= 1U << i;
    return filled;
}

static void queue_insert(struct db *db, const struct table_info *table, const struct shelf *shelf)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_copy(shelf->appended, NULL, NULL);
    for (unsigned i = 0; i < shelf->slots->len; i++) {
        const struct slot *slot = shelf->slots->pdata[i];
        if (slot->stored == NULL && slot->row != NULL)
            g_ptr_array_add(rows, slot->row);
    }
    if (rows->len == 0)
        return;
    column_set columns = filled_columns(table, rows);
    struct arrays arrays = {0};
    add_columns(&arrays, table, columns, rows);
    queue(db, sql_to_insert(table, columns), &arrays);
}

void store_queue_save(struct db *db, const struct books *books)
{
    for (enum table table = 0; table < TABLE_COUNT; table++) {
        const struct shelf *shelf = books_shelf(books, table);
        if (shelf == NULL || table_info(table)->kind == KIND_VIEW)
            continue;
        /* Updates first: one may free a name that a new row takes. */
        queue_update(db, table_info(table), shelf);
        queue_insert(db, table_info(table), shelf);
    }
}
