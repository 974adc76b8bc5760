#include "cli/dead_letter_reader.h"

#include "base/arena.h"
#include "base/log.h"
#include "cli.sql.h"
#include "cli/cli.h"

const char *const dead_letter_state_names[] = {"open", "replayed", "dismissed"};

struct dead_letter_reader {
    struct db *db;
    struct topic_reader *records;
    GHashTable *closures; /* by the letter's id */
    struct arena *arena;  /* the current letter's */
    struct dead_letter current;
};

struct closure {
    enum dead_letter_state state;
    int64_t closed_at;
    char *note;
};

static void free_closure(void *pointer)
{
    struct closure *closure = pointer;
    g_free(closure->note);
    g_free(closure);
}

static GHashTable *load_closures(struct db *db)
{
    size_t place = db_queue(db, SQL_LIST_CLOSED_LETTERS, NULL, 0);
    exchange_or_exit(db);
    const PGresult *rows = db_result(db, place);
    GHashTable *closures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_closure);
    for (int row = 0; row < PQntuples(rows); row++) {
        bool replayed =
            g_str_equal(db_text(rows, row, 1), dead_letter_state_names[DEAD_LETTER_REPLAYED]);
        struct closure closure = {replayed ? DEAD_LETTER_REPLAYED : DEAD_LETTER_DISMISSED,
                                  db_time(rows, row, 2), g_strdup(db_text(rows, row, 3))};
        g_hash_table_insert(closures, g_strdup(db_text(rows, row, 0)),
                            g_memdup2(&closure, sizeof closure));
    }
    return closures;
}

static struct span span_named(const char *id)
{
    g_auto(GStrv) parts = g_strsplit(id, ":", 0);
    int64_t partition = 0;
    int64_t offset = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_signed(parts[0], 10, 0, INT32_MAX, &partition, NULL) ||
        !g_ascii_string_to_signed(parts[1], 10, 0, INT64_MAX - 1, &offset, NULL))
        log_fatal("name a letter as `sanad dead-letters` does, like 3:17, or say all", "LETTER",
                  id);
    return (struct span){(int32_t)partition, offset, offset + 1};
}

static void read_only(struct topic_reader *records, const char *id)
{
    struct span wanted = span_named(id);
    bool found = false;
    for (int32_t partition = 0; partition < topic_reader_partitions(records); partition++) {
        struct span *span = topic_reader_span(records, partition);
        bool has_it =
            partition == wanted.partition && span->first <= wanted.first && wanted.end <= span->end;
        *span = has_it ? wanted : (struct span){partition, 0, 0};
        found |= has_it;
    }
    if (!found)
        log_fatal("there is no such dead letter", "LETTER", id);
}

struct dead_letter_reader *dead_letter_reader_open(const char *which, enum db_access access)
{
    struct dead_letter_reader *reader = g_new0(struct dead_letter_reader, 1);
    reader->db =
        access == DB_READ_ONLY ? open_database_read_only("jit=off") : open_database("jit=off");
    reader->closures = load_closures(reader->db);
    reader->records = topic_reader_new(TOPIC_DEAD_LETTERS);
    if (!g_str_equal(which, "all"))
        read_only(reader->records, which);
    return reader;
}

void dead_letter_reader_free(struct dead_letter_reader *reader)
{
    g_clear_pointer(&reader->arena, arena_unref);
    g_hash_table_unref(reader->closures);
    topic_reader_free(reader->records);
    db_free(reader->db);
    g_free(reader);
}

/* Whatever else is found on the topic is shown too, so that it can be dismissed. */
static const Sanad__DeadLetter *contents_of(struct arena *arena, ProtobufCBinaryData value)
{
    const Sanad__DeadLetter *contents = arena_unpack(arena, &sanad__dead_letter__descriptor, value);
    if (contents != NULL)
        return contents;
    Sanad__DeadLetter stray = SANAD__DEAD_LETTER__INIT;
    stray.reason = "the record is not a sanad.DeadLetter message";
    stray.topic = "";
    stray.value = value;
    return arena_copy(arena, &stray, sizeof stray);
}

static enum topic source_named(const char *name)
{
    static const enum topic sources[] = {TOPIC_BILLING, TOPIC_PAYMENT, TOPIC_NOTICES, TOPIC_SMS,
                                         TOPIC_SMS_STATUS};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (g_str_equal(topics[sources[i]].name, name))
            return sources[i];
    return TOPIC_COUNT;
}

const struct dead_letter *dead_letter_reader_next(struct dead_letter_reader *reader)
{
    const struct topic_record *record = topic_reader_next(reader->records);
    if (record == NULL)
        return NULL;
    g_clear_pointer(&reader->arena, arena_unref);
    reader->arena = arena_new(4096);

    struct dead_letter *letter = &reader->current;
    *letter = (struct dead_letter){.record = record,
                                   .contents = contents_of(reader->arena, record->value)};
    g_snprintf(letter->id, sizeof letter->id, "%d:%" G_GINT64_FORMAT, record->partition,
               record->offset);
    letter->source = source_named(letter->contents->topic);
    if (letter->source < (enum topic)COMMAND_TOPICS)
        letter->commands =
            arena_unpack(reader->arena, &sanad__commands__descriptor, letter->contents->value);

    const struct closure *closure = g_hash_table_lookup(reader->closures, letter->id);
    if (closure != NULL && closure->closed_at >= record->timestamp) {
        letter->state = closure->state;
        letter->note = closure->note;
    }
    return letter;
}

void dead_letter_close(struct dead_letter_reader *reader, enum dead_letter_state state,
                       const char *note)
{
    const struct topic_record *record = reader->current.record;
    DB_QUEUE(reader->db, SQL_CLOSE_LETTER, db_int_param(record->partition),
             db_int_param(record->offset), db_time_param(record->timestamp),
             db_text_param(dead_letter_state_names[state]), db_text_param(note));
    exchange_or_exit(reader->db);
}
