#include "worker/queues.h"

static unsigned station_hash(const void *station)
{
    return id_hash(&((const struct station_queue *)station)->run.station_id);
}

static int station_matches(const void *left, const void *right)
{
    const struct station_queue *a = left;
    const struct station_queue *b = right;
    return a->partition == b->partition && a->run.station == b->run.station &&
           id_equal(a->run.station_id, b->run.station_id);
}

static void station_free(void *pointer)
{
    struct station_queue *station = pointer;
    g_free(station->cause);
    g_free(station);
}

static unsigned task_hash(const void *task)
{
    return id_hash(((const struct task *)task)->command->key.data);
}

static bool same_bytes(ProtobufCBinaryData a, ProtobufCBinaryData b)
{
    return a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
}

static int task_matches(const void *left, const void *right)
{
    const struct task *a = left;
    const struct task *b = right;
    return a->run == b->run && same_bytes(a->command->key, b->command->key) &&
           same_bytes(a->command->member_id, b->command->member_id) &&
           same_bytes(a->command->fingerprint, b->command->fingerprint);
}

struct backlog *backlog_new(void)
{
    struct backlog *backlog = g_rc_box_new0(struct backlog);
    backlog->stations = g_hash_table_new_full(station_hash, station_matches, station_free, NULL);
    backlog->waiting = g_hash_table_new(task_hash, task_matches);
    backlog->partitions = g_array_new(FALSE, TRUE, sizeof(struct partition_queue));
    return backlog;
}

static struct partition_queue *partition_at(struct backlog *backlog, int32_t partition)
{
    if ((unsigned)partition >= backlog->partitions->len)
        g_array_set_size(backlog->partitions, (unsigned)partition + 1);
    return &g_array_index(backlog->partitions, struct partition_queue, partition);
}

static void clear(void *pointer)
{
    struct backlog *backlog = pointer;
    for (int32_t partition = 0; (unsigned)partition < backlog->partitions->len; partition++)
        for (GList *link;
             (link = g_queue_pop_head_link(&partition_at(backlog, partition)->records));)
            record_unref(link->data);
    g_array_unref(backlog->partitions);
    g_hash_table_unref(backlog->waiting);
    g_hash_table_unref(backlog->stations);
}

void backlog_unref(struct backlog *backlog)
{
    g_rc_box_release_full(backlog, clear);
}

static struct station_queue *station_of(struct backlog *backlog, const struct record *record)
{
    const Sanad__Commands *commands = record->commands;
    struct station_queue sought = {{commands->station, id_of(commands->station_id), STALL_NONE},
                                   .partition = record->partition};
    struct station_queue *station = g_hash_table_lookup(backlog->stations, &sought);
    if (station == NULL) {
        station = g_memdup2(&sought, sizeof sought);
        station->turn.data = station;
        g_hash_table_add(backlog->stations, station);
    }
    return station;
}

void settle_station(struct backlog *backlog, struct station_queue *station)
{
    if (!g_queue_is_empty(&station->tasks))
        g_queue_push_tail_link(&backlog->turns, &station->turn);
    else if (!has_skipped(station))
        g_hash_table_remove(backlog->stations, station);
}

static void keep_record(struct backlog *backlog, struct record *record)
{
    struct partition_queue *partition = partition_at(backlog, record->partition);
    g_queue_push_tail_link(&partition->records, &record->link);
    partition->bytes += record->bytes;
}

static void drop_if_finished(struct backlog *backlog, struct record *record)
{
    if (record->unfinished > 0)
        return;
    struct partition_queue *partition = partition_at(backlog, record->partition);
    partition->bytes -= record->bytes;
    g_queue_unlink(&partition->records, &record->link);
    record_unref(record);
}

static void note_copy(struct queued_task *original, struct reply_address sender)
{
    for (const struct reply_address *known = original->copies; known != NULL; known = known->next)
        if (reply_addresses_equal(known, &sender))
            return;
    sender.next = original->copies;
    original->copies = arena_copy(original->record->arena, &sender, sizeof sender);
}

static bool has_tasks_of(const GList *link, const struct record *record)
{
    return link != NULL && ((const struct queued_task *)link->data)->record == record;
}

void queue_record(struct backlog *backlog, struct station_queue *station, struct record *record)
{
    keep_record(backlog, record);
    for (size_t i = 0; i < record->task_count; i++) {
        struct queued_task *queued = &record->tasks[i];
        queued->task.run = &station->run;
        struct queued_task *original = g_hash_table_lookup(backlog->waiting, queued);
        if (original != NULL) {
            note_copy(original, record_reply_address(record));
            record->unfinished--;
        } else {
            g_hash_table_add(backlog->waiting, queued);
            g_queue_push_tail_link(&station->tasks, &queued->link);
        }
    }
    if (has_tasks_of(station->tasks.tail, record))
        station->bytes += record->bytes;
    drop_if_finished(backlog, record);
}

void unqueue_task(struct backlog *backlog, struct station_queue *station,
                  struct queued_task *queued)
{
    struct record *record = queued->record;
    if (!has_tasks_of(queued->link.prev, record) && !has_tasks_of(queued->link.next, record))
        station->bytes -= record->bytes;
    g_hash_table_remove(backlog->waiting, queued);
    g_queue_unlink(&station->tasks, &queued->link);
    record->unfinished--;
    drop_if_finished(backlog, record);
}

/* It stays only while its dead letter is on its way. */
static void keep_without_tasks(struct backlog *backlog, struct record *record)
{
    keep_record(backlog, record);
    record->unfinished -= record->task_count;
    drop_if_finished(backlog, record);
}

void backlog_add(struct backlog *backlog, struct record *record)
{
    struct partition_queue *partition = partition_at(backlog, record->partition);
    if (partition->read_until == 0)
        partition->resume_at = record->offset;
    partition->read_until = record->offset + 1;
    struct station_queue *station = record->task_count > 0 ? station_of(backlog, record) : NULL;
    if (station == NULL || has_skipped(station)) {
        if (station != NULL)
            station->skipped_until = record->offset + 1;
        keep_without_tasks(backlog, record);
        return;
    }
    bool is_new = g_queue_is_empty(&station->tasks);
    queue_record(backlog, station, record);
    if (is_new)
        settle_station(backlog, station);
}

int64_t backlog_advance(struct backlog *backlog, int32_t partition)
{
    struct partition_queue *queue = partition_at(backlog, partition);
    int64_t resume_at = queue->read_until;
    for (GList *link = queue->records.head; link != NULL;) {
        struct record *record = link->data;
        link = link->next;
        if (record->unfinished > 0)
            resume_at = MIN(resume_at, record->offset);
        drop_if_finished(backlog, record); /* one that ended with its dead letter */
    }
    FOR_EACH_STATION (station, backlog)
        if (station->partition == partition && has_skipped(station))
            resume_at = MIN(resume_at, station->skipped_from);
    if (resume_at == queue->resume_at)
        return -1;
    queue->resume_at = resume_at;
    return resume_at;
}

size_t backlog_bytes(struct backlog *backlog, int32_t partition)
{
    return partition_at(backlog, partition)->bytes;
}
