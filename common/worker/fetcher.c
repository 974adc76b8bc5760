#include "worker/fetcher.h"

#include "base/log.h"
#include "base/times.h"
#include "kafka/client.h"
#include "service/wakeup.h"
#include "worker/rereader.h"
#include "worker/skipping.h"

/* The memory of unfinished commands, shared between the partitions. */
enum {
    MOST_KEPT_BYTES = 48 * 1024 * 1024
};
/* Commands read from one partition before the others, and the finished batches, get their turn. */
enum {
    LONGEST_TURN = 2048
};

/* Once its next command is this old, a station's records may be skipped so that others are read. */
#define LATE (2 * SECOND)
#define COMMIT_PERIOD SECOND
/* Fetching the committed offsets blocks the loop, so it times out soon and pauses between tries. */
#define ASKING_TIMEOUT_MS 500
#define ASKING_PAUSE SECOND

struct assigned {
    int32_t partition;
    rd_kafka_queue_t *queue;
    int64_t finished_until, committed_until; /* offsets; 0 until there is one */
};

struct fetcher {
    const char *topic;
    const struct rules *rules;
    struct fetcher_owner owner;
    rd_kafka_t *consumer;
    rd_kafka_queue_t *events;
    struct wakeup *wakeup;
    GArray *assigned;
    struct backlog *backlog;
    struct rereader *rereader;
    bool was_assigned, has_inherited, joined;
    int64_t committed_at, ask_again_at;
};

static struct assigned *assigned_at(const struct fetcher *fetcher, unsigned place)
{
    return &g_array_index(fetcher->assigned, struct assigned, place);
}

/* A commit that fails is made again a period later. Until then it means a harmless redelivery. */
static void note_commit(G_GNUC_UNUSED rd_kafka_t *consumer, rd_kafka_resp_err_t error,
                        rd_kafka_topic_partition_list_t *offsets, void *pointer)
{
    const struct fetcher *fetcher = pointer;
    for (unsigned i = 0; error == RD_KAFKA_RESP_ERR_NO_ERROR && i < fetcher->assigned->len; i++) {
        struct assigned *assigned = assigned_at(fetcher, i);
        const rd_kafka_topic_partition_t *committed =
            rd_kafka_topic_partition_list_find(offsets, fetcher->topic, assigned->partition);
        if (committed != NULL && committed->err == RD_KAFKA_RESP_ERR_NO_ERROR)
            assigned->committed_until = committed->offset;
    }
}

/* By hand, because librdkafka 2.0 drops the metadata of an offset that is only stored. */
static void commit_offsets(struct fetcher *fetcher)
{
    rd_kafka_topic_partition_list_t *offsets = rd_kafka_topic_partition_list_new(0);
    for (unsigned i = 0; i < fetcher->assigned->len; i++) {
        struct assigned *assigned = assigned_at(fetcher, i);
        int64_t moved_to = backlog_advance(fetcher->backlog, assigned->partition);
        assigned->finished_until = MAX(assigned->finished_until, moved_to);
        if (assigned->finished_until <= assigned->committed_until)
            continue;
        rd_kafka_topic_partition_t *offset =
            rd_kafka_topic_partition_list_add(offsets, fetcher->topic, assigned->partition);
        offset->offset = assigned->finished_until;
        offset->metadata = witnesses_text(fetcher->owner.witnesses); /* which the list frees */
        offset->metadata_size = strlen(offset->metadata);
    }
    if (offsets->cnt > 0)
        rd_kafka_commit_queue(fetcher->consumer, offsets, fetcher->events, note_commit, fetcher);
    rd_kafka_topic_partition_list_destroy(offsets);
    fetcher->committed_at = g_get_monotonic_time();
}

/* Nothing is read until it is known what the partitions' last owners committed. */
static bool inherit_witnesses(struct fetcher *fetcher)
{
    if (g_get_monotonic_time() < fetcher->ask_again_at)
        return false;
    rd_kafka_topic_partition_list_t *offsets = rd_kafka_topic_partition_list_new(0);
    for (unsigned i = 0; i < fetcher->assigned->len; i++)
        rd_kafka_topic_partition_list_add(offsets, fetcher->topic,
                                          assigned_at(fetcher, i)->partition);
    fetcher->has_inherited =
        offsets->cnt == 0 || rd_kafka_committed(fetcher->consumer, offsets, ASKING_TIMEOUT_MS) ==
                                 RD_KAFKA_RESP_ERR_NO_ERROR;
    for (int i = 0; i < offsets->cnt; i++) {
        const rd_kafka_topic_partition_t *offset = &offsets->elems[i];
        g_autofree char *text = g_strndup(offset->metadata, offset->metadata_size);
        fetcher->has_inherited &= offset->err == RD_KAFKA_RESP_ERR_NO_ERROR;
        if (text != NULL)
            witnesses_inherit(fetcher->owner.witnesses, text);
    }
    rd_kafka_topic_partition_list_destroy(offsets);
    if (!fetcher->has_inherited)
        fetcher->ask_again_at = g_get_monotonic_time() + ASKING_PAUSE;
    fetcher->joined |= fetcher->has_inherited && fetcher->was_assigned;
    return fetcher->has_inherited;
}

static void close_queue(void *pointer)
{
    struct assigned *assigned = pointer;
    wakeup_watch(NULL, assigned->queue);
    rd_kafka_queue_destroy(assigned->queue);
}

static void open_queues(struct fetcher *fetcher, const rd_kafka_topic_partition_list_t *partitions)
{
    for (int i = 0; i < partitions->cnt; i++) {
        int32_t partition = partitions->elems[i].partition;
        struct assigned assigned = {
            .partition = partition,
            .queue = rd_kafka_queue_get_partition(fetcher->consumer, fetcher->topic, partition)};
        rd_kafka_queue_forward(assigned.queue, NULL);
        wakeup_watch(fetcher->wakeup, assigned.queue);
        g_array_append_val(fetcher->assigned, assigned);
    }
}

/* Batches that are out carry on. If their partition's next owner reads them again, the station's
 * lock and the receipts make that harmless. */
static void rebalance(rd_kafka_t *consumer, rd_kafka_resp_err_t event,
                      rd_kafka_topic_partition_list_t *partitions, void *pointer)
{
    struct fetcher *fetcher = pointer;
    commit_offsets(fetcher);
    g_array_set_size(fetcher->assigned, 0);
    backlog_unref(fetcher->backlog);
    fetcher->backlog = backlog_new();

    bool assigning = event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
    if (assigning)
        open_queues(fetcher, partitions);
    rd_kafka_assign(consumer, assigning ? partitions : NULL);
    fetcher->was_assigned |= assigning;
    fetcher->has_inherited = false;
    g_autofree char *count = g_strdup_printf("%d", partitions->cnt);
    log_info(assigning ? "partitions assigned" : "partitions revoked", "count", count);
}

struct fetcher *fetcher_new(const struct rules *rules, struct fetcher_owner owner)
{
    struct fetcher *fetcher = g_new(struct fetcher, 1);
    *fetcher = (struct fetcher){.topic = topics[rules->topic].name,
                                .rules = rules,
                                .owner = owner,
                                .wakeup = wakeup_new(owner.arrived, owner.context),
                                .assigned = g_array_new(FALSE, FALSE, sizeof(struct assigned)),
                                .backlog = backlog_new(),
                                .rereader = rereader_new(rules, owner.arrived, owner.context)};
    g_array_set_clear_func(fetcher->assigned, close_queue);
    fetcher->consumer = kafka_subscribe(rules->topic, rebalance, fetcher);
    fetcher->events = rd_kafka_queue_get_consumer(fetcher->consumer);
    wakeup_watch(fetcher->wakeup, fetcher->events);
    return fetcher;
}

void fetcher_free(struct fetcher *fetcher)
{
    rereader_free(fetcher->rereader);
    commit_offsets(fetcher);
    g_array_set_size(fetcher->assigned, 0);
    wakeup_watch(NULL, fetcher->events);
    rd_kafka_queue_destroy(fetcher->events);
    kafka_close_consumer(fetcher->consumer);
    wakeup_free(fetcher->wakeup);
    g_array_unref(fetcher->assigned);
    backlog_unref(fetcher->backlog);
    g_free(fetcher);
}

static void alert_if_newer(const struct record *record)
{
    for (size_t i = 0; i < record->task_count; i++)
        if (record->tasks[i].task.newer) {
            log_error("a command is newer than this worker, and its station waits for an upgrade",
                      "station", id_text(id_of(record->commands->station_id)).text, "key",
                      id_text(id_of(record->tasks[i].task.command->key)).text);
            return;
        }
}

/* Gives how many commands it had, or 1. */
static size_t take_message(struct fetcher *fetcher, rd_kafka_message_t *message)
{
    size_t commands = 0;
    if (message->err == RD_KAFKA_RESP_ERR__FATAL)
        log_fatal("the Kafka client cannot go on", "cause", rd_kafka_message_errstr(message));
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        log_warning("Kafka", "cause", rd_kafka_message_errstr(message));
    } else {
        struct record *record =
            record_decode(fetcher->rules, message->partition, message->offset,
                          (ProtobufCBinaryData){message->len, message->payload});
        if (record->broken != NULL)
            fetcher->owner.broken(fetcher->owner.context, record);
        alert_if_newer(record);
        commands = record->task_count;
        backlog_add(fetcher->backlog, record);
    }
    rd_kafka_message_destroy(message);
    return MAX(commands, 1);
}

static size_t share_of_each(const struct fetcher *fetcher)
{
    return MOST_KEPT_BYTES / MAX(fetcher->assigned->len, 1);
}

static void read_partition(struct fetcher *fetcher, const struct assigned *assigned)
{
    int64_t late = g_get_real_time() - LATE;
    for (size_t commands = 0;
         backlog_make_room(fetcher->backlog, assigned->partition, share_of_each(fetcher), late);) {
        if (commands >= LONGEST_TURN) {
            wakeup_signal(fetcher->wakeup);
            return;
        }
        rd_kafka_message_t *message = rd_kafka_consume_queue(assigned->queue, 0);
        if (message == NULL)
            return;
        commands += take_message(fetcher, message);
    }
}

void fetcher_poll(struct fetcher *fetcher)
{
    for (rd_kafka_message_t *error; (error = rd_kafka_consumer_poll(fetcher->consumer, 0)) != NULL;)
        take_message(fetcher, error);
    if (!fetcher->has_inherited && !inherit_witnesses(fetcher))
        return;
    if (g_get_monotonic_time() - fetcher->committed_at >= COMMIT_PERIOD)
        commit_offsets(fetcher);
    for (unsigned i = 0; i < fetcher->assigned->len; i++)
        read_partition(fetcher, assigned_at(fetcher, i));
    rereader_poll(fetcher->rereader, fetcher->backlog, share_of_each(fetcher));
}

GArray *fetcher_partitions(const struct fetcher *fetcher)
{
    GArray *partitions = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (unsigned i = 0; i < fetcher->assigned->len; i++)
        g_array_append_val(partitions, assigned_at(fetcher, i)->partition);
    return partitions;
}

struct backlog *fetcher_backlog(const struct fetcher *fetcher)
{
    return fetcher->backlog;
}

bool fetcher_has_joined(const struct fetcher *fetcher)
{
    return fetcher->joined;
}
