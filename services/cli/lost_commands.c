#include "cli/lost_commands.h"

#include "base/log.h"
#include "base/times.h"
#include "books/books.h"
#include "cli.sql.h"
#include "cli/topic_reader.h"
#include "commands/rules.h"
#include "worker/record.h"
#include "worker/reply.h"
#include "worker/witnesses.h"

#define KAFKA_TIMEOUT (30 * SECOND)

enum {
    KEYS_AT_ONCE = 2048,
    LATEST_RECORDS = 100 /* of each partition of the replies */
};

/* A reply or a command, until its key has been looked up. */
struct candidate {
    struct row_key key;
    int64_t at, source;
    const Sanad__Reply *reply;
    const Sanad__Command *command;
    struct id station_id;
    bool by_operator, newer;
    bool finished; /* its worker will not read it again */
};

struct search {
    struct db *db;
    struct lost_commands *losses;
    GArray *candidates;
    GPtrArray *arenas; /* that the candidates point into */
    int64_t commands_read;
};

static void *keep(struct lost_commands *losses, const ProtobufCMessage *message)
{
    g_autoptr(Arena) scratch = arena_new(0);
    return arena_unpack(losses->arena, message->descriptor, arena_pack(scratch, message));
}

static struct lost_command *loss_of(struct lost_commands *losses, struct row_key key)
{
    struct lost_command *loss = g_hash_table_lookup(losses->by_key, &key);
    if (loss == NULL) {
        loss = arena_copy(losses->arena, &(struct lost_command){.key = key}, sizeof *loss);
        g_hash_table_add(losses->by_key, loss);
    }
    return loss;
}

/* Whether the database has a receipt for it and, if it is a reply, one that agrees. */
static bool is_accounted_for(const struct candidate *candidate, const PGresult *found, int row)
{
    bool has_receipt = db_bool(found, row, 0);
    if (!has_receipt || candidate->reply == NULL)
        return has_receipt;
    struct outcome told = reply_outcome(candidate->reply);
    struct outcome stored = {.code = db_text(found, row, 1), .answer = db_bytes(found, row, 2)};
    return outcomes_agree(&told, &stored);
}

static void note_reply(struct lost_commands *losses, const struct candidate *candidate)
{
    struct lost_command *loss = loss_of(losses, candidate->key);
    if (loss->reply == NULL || candidate->at < loss->replied_at) {
        loss->reply = keep(losses, &candidate->reply->base);
        loss->replied_at = candidate->at;
    }
    if (candidate->reply->has_turn && candidate->at >= loss->turn_given_at) {
        loss->turn = candidate->reply->turn;
        loss->turn_given_at = candidate->at;
    }
}

static bool answers(const Sanad__Reply *reply, const Sanad__Command *command)
{
    return id_equal(id_of(reply->member_id), id_of(command->member_id)) &&
           reply->fingerprint.len == command->fingerprint.len &&
           memcmp(reply->fingerprint.data, command->fingerprint.data, reply->fingerprint.len) == 0;
}

/* Producers' clocks differ, so within a partition only the offsets count. */
static bool came_later(const struct candidate *candidate, const struct lost_command *loss)
{
    return loss->command != NULL &&
           (candidate->source == loss->source || candidate->at >= loss->sent_at);
}

/* Of the commands under one key, the receipt went to the first that matches the reply. With no
 * reply, one that its worker has passed comes before one that still waits, as a withdrawal does. */
static bool is_likelier(const struct candidate *candidate, const struct lost_command *loss)
{
    if (loss->reply != NULL && !answers(loss->reply, candidate->command))
        return false;
    if (loss->reply == NULL && loss->command != NULL && candidate->finished == loss->still_queued)
        return candidate->finished;
    return !came_later(candidate, loss);
}

static void note_command(struct search *search, const struct candidate *candidate,
                         bool accounted_for)
{
    struct lost_command *loss = g_hash_table_lookup(search->losses->by_key, &candidate->key);
    if (loss == NULL && (accounted_for || candidate->by_operator || candidate->newer))
        return;
    loss = loss_of(search->losses, candidate->key);
    if (!is_likelier(candidate, loss))
        return;
    bool was_refused =
        loss->reply != NULL && loss->reply->code != NULL; /* replayed without its rule */
    if (candidate->newer && !was_refused)
        log_fatal("a lost command is newer than this program: recover with the workers' release",
                  "key", id_text(candidate->key.id).text);
    loss->command = keep(search->losses, &candidate->command->base);
    loss->station_id = candidate->station_id;
    loss->by_operator = candidate->by_operator;
    loss->still_queued = loss->reply == NULL && !candidate->finished;
    loss->source = candidate->source;
    loss->sent_at = candidate->at;
    loss->place = search->commands_read++;
}

/* Gives a row for each candidate. */
static const PGresult *find_receipts(const struct search *search)
{
    g_autoptr(GString) station_bytes = g_string_new(NULL);
    g_autoptr(GString) key_bytes = g_string_new(NULL);
    struct db_array stations = db_array_in(station_bytes, DB_INT8);
    struct db_array keys = db_array_in(key_bytes, DB_UUID);
    for (unsigned i = 0; i < search->candidates->len; i++) {
        struct row_key key = g_array_index(search->candidates, struct candidate, i).key;
        db_array_add_int(&stations, key.station);
        db_array_add(&keys, &key.id, ID_BYTES);
    }
    size_t found =
        DB_QUEUE(search->db, SQL_FIND_RECEIPTS, db_array_param(&stations), db_array_param(&keys));
    exchange_or_exit(search->db);
    return db_result(search->db, found);
}

static void look_up_candidates(struct search *search)
{
    const PGresult *found = find_receipts(search);
    for (unsigned i = 0; i < search->candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(search->candidates, struct candidate, i);
        bool accounted_for = is_accounted_for(candidate, found, (int)i);
        if (candidate->command != NULL)
            note_command(search, candidate, accounted_for);
        else if (!accounted_for)
            note_reply(search->losses, candidate);
    }
    g_array_set_size(search->candidates, 0);
    g_ptr_array_set_size(search->arenas, 0);
}

/* Takes the arena of the record whose candidates have just been added. */
static void end_record(struct search *search, struct arena *arena)
{
    g_ptr_array_add(search->arenas, arena);
    if (MAX(search->candidates->len, search->arenas->len) >= KEYS_AT_ONCE)
        look_up_candidates(search);
}

static void add_command(struct search *search, const Sanad__Commands *envelope,
                        struct candidate candidate)
{
    candidate.key = (struct row_key){envelope->station, id_of(candidate.command->key)};
    candidate.station_id = id_of(envelope->station_id);
    g_array_append_val(search->candidates, candidate);
}

static void add_replies(struct search *search, const Sanad__Replies *record, int64_t at)
{
    for (size_t i = 0; i < record->n_replies; i++) {
        const Sanad__Reply *reply = record->replies[i];
        struct candidate candidate = {{reply->station, id_of(reply->key)}, at, .reply = reply};
        if (reply->has_answer)
            g_array_append_val(search->candidates, candidate);
    }
    const Sanad__Commands *commands = record->orders;
    for (size_t i = 0; commands != NULL && i < commands->n_commands; i++)
        add_command(
            search, commands,
            (struct candidate){.at = at, .command = commands->commands[i], .by_operator = true});
    if (commands != NULL && record->founding != NULL) {
        struct id id = id_of(commands->station_id);
        g_hash_table_insert(search->losses->foundings,
                            arena_copy(search->losses->arena, &id, sizeof id),
                            keep(search->losses, &record->founding->base));
    }
}

/* A receipt that differs from its reply is not lost if an earlier recovery has put the difference
 * up for review. */
static void drop_known_differences(const struct search *search)
{
    if (g_hash_table_size(search->losses->by_key) == 0)
        return;
    size_t listed = db_queue(search->db, SQL_LIST_DIFFERENCES, NULL, 0);
    exchange_or_exit(search->db);
    const PGresult *rows = db_result(search->db, listed);
    for (int row = 0; row < PQntuples(rows); row++)
        g_hash_table_remove(search->losses->by_key,
                            &(struct row_key){db_int(rows, row, 0), db_id(rows, row, 1)});
}

/* At most so many records from the end of each partition. */
static void read_replies(struct search *search, int64_t most)
{
    g_autoptr(TopicReader) reader = topic_reader_new(TOPIC_REPLIES);
    search->losses->reply_partitions = topic_reader_partitions(reader);
    for (int32_t partition = 0; partition < search->losses->reply_partitions; partition++) {
        struct span *span = topic_reader_span(reader, partition);
        span->first = MAX(span->first, span->end - most);
    }
    for (const struct topic_record *read; (read = topic_reader_next(reader)) != NULL;) {
        struct arena *arena = arena_new(3 * read->value.len);
        const Sanad__Replies *record =
            arena_unpack(arena, &sanad__replies__descriptor, read->value);
        if (record != NULL)
            add_replies(search, record, read->timestamp);
        end_record(search, arena);
    }
    look_up_candidates(search);
    drop_known_differences(search);
}

/* Adds the witnesses that are stored with the group's offsets, unless that is NULL. */
static GArray *unfinished_spans(enum topic topic, GArray *witnesses)
{
    g_autoptr(GError) error = NULL;
    struct observer *observer = observer_new(topic, topics[topic].workers, KAFKA_TIMEOUT);
    GArray *spans = observer_unfinished(observer, NULL, &error);
    if (spans == NULL)
        log_fatal("cannot read a group's offsets", "group", topics[topic].workers, "cause",
                  error->message);
    if (witnesses != NULL)
        witnesses_inherit(witnesses, observer_metadata(observer));
    observer_free(observer);
    return spans;
}

static void read_commands(struct search *search, enum topic topic)
{
    g_autoptr(TopicReader) reader = topic_reader_new(topic);
    g_autoptr(GArray) unfinished = unfinished_spans(topic, NULL);
    for (const struct topic_record *read; (read = topic_reader_next(reader)) != NULL;) {
        struct record *record =
            record_decode(rules_for(topic), read->partition, read->offset, read->value);
        bool finished =
            read->offset < g_array_index(unfinished, struct span, read->partition).first;
        for (size_t i = 0; i < record->task_count; i++)
            add_command(search, record->commands,
                        (struct candidate){.at = read->timestamp,
                                           .source = (int64_t)topic << 32 | read->partition,
                                           .command = record->tasks[i].task.command,
                                           .newer = record->tasks[i].task.newer,
                                           .finished = finished});
        end_record(search, record->arena);
    }
    look_up_candidates(search);
}

static void read_everything(struct search *search)
{
    read_replies(search, INT64_MAX);
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++)
        read_commands(search, topic);
}

static void read_latest_replies(struct search *search)
{
    read_replies(search, LATEST_RECORDS);
}

static struct lost_commands find_by(struct db *db, void (*read_topics)(struct search *))
{
    struct lost_commands losses = {.arena = arena_new(65536),
                                   .by_key = g_hash_table_new(row_key_hash, row_key_matches),
                                   .foundings = g_hash_table_new(id_hash, id_matches)};
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    g_autoptr(GPtrArray) arenas = g_ptr_array_new_with_free_func((GDestroyNotify)arena_unref);
    read_topics(&(struct search){db, &losses, candidates, arenas, 0});
    return losses;
}

struct lost_commands lost_commands_find(struct db *db)
{
    return find_by(db, read_everything);
}

static bool workers_miss_commits(struct db *db)
{
    g_autoptr(GArray) witnesses = witnesses_new();
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++)
        g_array_unref(unfinished_spans(topic, witnesses));
    size_t lacking = witnesses_queue(db, SQL_KNOWN_TO_LACK_COMMITS,
                                     (const struct witness *)witnesses->data, witnesses->len);
    exchange_or_exit(db);
    return db_bool(db_result(db, lacking), 0, 0);
}

/* A restore loses the latest commits, so only those are checked. The replies cover some that the
 * workers' offsets do not: an operator's, and a worker's last before it was killed. */
bool commands_seem_lost(struct db *db)
{
    struct lost_commands latest = find_by(db, read_latest_replies);
    bool any = g_hash_table_size(latest.by_key) > 0;
    lost_commands_clear(&latest);
    return any || workers_miss_commits(db);
}

void lost_commands_clear(struct lost_commands *losses)
{
    g_hash_table_unref(losses->by_key);
    g_hash_table_unref(losses->foundings);
    arena_unref(losses->arena);
}
