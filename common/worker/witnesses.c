#include "worker/witnesses.h"

#include "worker.sql.h"

/* A broker takes 4,096 bytes of metadata with an offset. */
enum {
    MOST_WRITTEN = 40
};

GArray *witnesses_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct witness));
}

static bool find(const GArray *witnesses, const struct witness *witness, unsigned *place)
{
    for (*place = 0; *place < witnesses->len; ++*place) {
        const struct witness *known = &g_array_index(witnesses, struct witness, *place);
        if (known->epoch == witness->epoch && known->station == witness->station &&
            id_equal(known->key, witness->key))
            return true;
    }
    return false;
}

static void add(GArray *witnesses, struct witness witness)
{
    if (!find(witnesses, &witness, &(unsigned){0}))
        g_array_append_val(witnesses, witness);
}

static void dismiss(GArray *witnesses, const struct witness *witness)
{
    unsigned place = 0;
    if (find(witnesses, witness, &place))
        g_array_remove_index(witnesses, place);
}

static const struct task *latest_stored(struct task *const *tasks, size_t count)
{
    const struct task *seen = NULL;
    for (size_t i = count; i-- > 0;) {
        if (outcome_is_new(&tasks[i]->outcome))
            return tasks[i];
        if (seen == NULL && tasks[i]->outcome.stored)
            seen = tasks[i];
    }
    return seen;
}

/* A new receipt was committed after every witness that its batch checked, and so replaces them. A
 * replay is remembered too, since the worker that stored it may have died before it could pass it
 * on. */
void witnesses_learn(GArray *witnesses, const struct witness_check *witness_check,
                     struct task *const *tasks, size_t count)
{
    const struct task *latest = latest_stored(tasks, count);
    if (latest == NULL)
        return;
    struct witness witness = {witness_check->epoch, latest->run->station,
                              id_of(latest->command->key), latest->outcome.replayed};
    for (size_t i = 0; i < witness_check->count; i++)
        if (!witness.only_seen || witness_check->witnesses[i].only_seen)
            dismiss(witnesses, &witness_check->witnesses[i]);
    add(witnesses, witness);
}

char *witnesses_text(const GArray *witnesses)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = witnesses->len - MIN(witnesses->len, MOST_WRITTEN); i < witnesses->len; i++) {
        const struct witness *witness = &g_array_index(witnesses, struct witness, i);
        g_string_append_printf(text, "%" G_GINT64_FORMAT "/%" G_GINT64_FORMAT "/%s ",
                               witness->epoch, witness->station, id_text(witness->key).text);
    }
    return g_string_free(text, FALSE);
}

static bool parse(const char *text, struct witness *witness)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 0);
    return g_strv_length(parts) == 3 &&
           g_ascii_string_to_signed(parts[0], 10, 0, INT64_MAX, &witness->epoch, NULL) &&
           g_ascii_string_to_signed(parts[1], 10, 1, INT32_MAX, &witness->station, NULL) &&
           id_parse(parts[2], strlen(parts[2]), &witness->key);
}

void witnesses_inherit(GArray *witnesses, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    for (char **word = words; *word != NULL; word++) {
        struct witness witness = {0};
        if (parse(*word, &witness))
            add(witnesses, witness);
    }
}

size_t witnesses_queue(struct db *db, const char *sql, const struct witness *witnesses,
                       size_t count)
{
    g_autoptr(GString) epoch_bytes = g_string_new(NULL);
    g_autoptr(GString) station_bytes = g_string_new(NULL);
    g_autoptr(GString) key_bytes = g_string_new(NULL);
    struct db_array epochs = db_array_in(epoch_bytes, DB_INT8);
    struct db_array stations = db_array_in(station_bytes, DB_INT8);
    struct db_array keys = db_array_in(key_bytes, DB_UUID);
    for (size_t i = 0; i < count; i++) {
        db_array_add_int(&epochs, witnesses[i].epoch);
        db_array_add_int(&stations, witnesses[i].station);
        db_array_add(&keys, &witnesses[i].key, ID_BYTES);
    }
    return DB_QUEUE(db, sql, db_array_param(&epochs), db_array_param(&stations),
                    db_array_param(&keys));
}

size_t witness_check_queue(const struct witness_check *witness_check, struct db *db)
{
    return witnesses_queue(db, SQL_CHECK_WITNESSES, witness_check->witnesses, witness_check->count);
}

void witness_check_take(struct witness_check *witness_check, const PGresult *result)
{
    witness_check->epoch = db_int(result, 0, 0);
    witness_check->rewound = db_bool(result, 0, 1);
}
