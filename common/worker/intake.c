#include "worker/intake.h"

#include "base/log.h"
#include "base/times.h"
#include "kafka/client.h"
#include "service/bell.h"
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

/* What lies behind a command that has waited this long has waited too long. */
#define LATE (2 * SECOND)
#define COMMIT_PERIOD SECOND
/* Asking blocks the loop, so it takes only a part of the time. */
#define ASKING_TIMEOUT_MS 500
#define ASKING_PAUSE SECOND

struct assigned {
    int32_t partition;
    rd_kafka_queue_t *queue;
    int64_t finished_until, committed_until; /* offsets; 0 until there is one */
};

struct intake {
    const char *topic;
    const struct handler *handlers;
    struct intake_owner owner;
    rd_kafka_t *consumer;
    rd_kafka_queue_t *events;
    struct bell *bell;
    GArray *assigned;
    struct backlog *backlog;
    struct rereader *rereader;
    bool was_assigned, has_inherited, joined;
    int64_t committed_at, ask_again_at;
};

static struct assigned *assigned_at(const struct intake *intake, unsigned place)
{
    return &g_array_index(intake->assigned, struct assigned, place);
}

/* A commit that fails is made again a period later. Until then it means a harmless redelivery. */
static void note_commit(G_GNUC_UNUSED rd_kafka_t *consumer, rd_kafka_resp_err_t error,
                        rd_kafka_topic_partition_list_t *offsets, void *pointer)
{
    const struct intake *intake = pointer;
    for (unsigned i = 0; error == RD_KAFKA_RESP_ERR_NO_ERROR && i < intake->assigned->len; i++) {
        struct assigned *assigned = assigned_at(intake, i);
        const rd_kafka_topic_partition_t *committed =
            rd_kafka_topic_partition_list_find(offsets, intake->topic, assigned->partition);
        if (committed != NULL && committed->err == RD_KAFKA_RESP_ERR_NO_ERROR)
            assigned->committed_until = committed->offset;
    }
}

/* By hand, because librdkafka 2.0 drops the metadata of an offset that is only stored. */
static void commit_offsets(struct intake *intake)
{
    rd_kafka_topic_partition_list_t *offsets = rd_kafka_topic_partition_list_new(0);
    for (unsigned i = 0; i < intake->assigned->len; i++) {
        struct assigned *assigned = assigned_at(intake, i);
        int64_t moved_to = backlog_advance(intake->backlog, assigned->partition);
        assigned->finished_until = MAX(assigned->finished_until, moved_to);
        if (assigned->finished_until <= assigned->committed_until)
            continue;
        rd_kafka_topic_partition_t *offset =
            rd_kafka_topic_partition_list_add(offsets, intake->topic, assigned->partition);
        offset->offset = assigned->finished_until;
        offset->metadata = witnesses_text(intake->owner.witnesses); /* which the list frees */
        offset->metadata_size = strlen(offset->metadata);
    }
    if (offsets->cnt > 0)
        rd_kafka_commit_queue(intake->consumer, offsets, intake->events, note_commit, intake);
    rd_kafka_topic_partition_list_destroy(offsets);
    intake->committed_at = g_get_monotonic_time();
}

/* Nothing is read until it is known what the partitions' last owners committed. */
static bool inherit_witnesses(struct intake *intake)
{
    if (g_get_monotonic_time() < intake->ask_again_at)
        return false;
    rd_kafka_topic_partition_list_t *offsets = rd_kafka_topic_partition_list_new(0);
    for (unsigned i = 0; i < intake->assigned->len; i++)
        rd_kafka_topic_partition_list_add(offsets, intake->topic,
                                          assigned_at(intake, i)->partition);
    intake->has_inherited =
        offsets->cnt == 0 || rd_kafka_committed(intake->consumer, offsets, ASKING_TIMEOUT_MS) ==
                                 RD_KAFKA_RESP_ERR_NO_ERROR;
    for (int i = 0; i < offsets->cnt; i++) {
        const rd_kafka_topic_partition_t *offset = &offsets->elems[i];
        g_autofree char *text = g_strndup(offset->metadata, offset->metadata_size);
        intake->has_inherited &= offset->err == RD_KAFKA_RESP_ERR_NO_ERROR;
        if (text != NULL)
            witnesses_inherit(intake->owner.witnesses, text);
    }
    rd_kafka_topic_partition_list_destroy(offsets);
    if (!intake->has_inherited)
        intake->ask_again_at = g_get_monotonic_time() + ASKING_PAUSE;
    intake->joined |= intake->has_inherited && intake->was_assigned;
    return intake->has_inherited;
}

static void close_queue(void *pointer)
{
    struct assigned *assigned = pointer;
    bell_watch(NULL, assigned->queue);
    rd_kafka_queue_destroy(assigned->queue);
}

static void open_queues(struct intake *intake, const rd_kafka_topic_partition_list_t *partitions)
{
    for (int i = 0; i < partitions->cnt; i++) {
        int32_t partition = partitions->elems[i].partition;
        struct assigned assigned = {
            .partition = partition,
            .queue = rd_kafka_queue_get_partition(intake->consumer, intake->topic, partition)};
        rd_kafka_queue_forward(assigned.queue, NULL);
        bell_watch(intake->bell, assigned.queue);
        g_array_append_val(intake->assigned, assigned);
    }
}

/* Batches that are out carry on. If their partition's next owner reads them again, the station's
 * lock and the receipts make that harmless. */
static void rebalance(rd_kafka_t *consumer, rd_kafka_resp_err_t event,
                      rd_kafka_topic_partition_list_t *partitions, void *pointer)
{
    struct intake *intake = pointer;
    commit_offsets(intake);
    g_array_set_size(intake->assigned, 0);
    backlog_unref(intake->backlog);
    intake->backlog = backlog_new(intake->handlers);

    bool assigning = event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
    if (assigning)
        open_queues(intake, partitions);
    rd_kafka_assign(consumer, assigning ? partitions : NULL);
    intake->was_assigned |= assigning;
    intake->has_inherited = false;
    g_autofree char *count = g_strdup_printf("%d", partitions->cnt);
    log_info(assigning ? "partitions assigned" : "partitions revoked", "count", count);
}

struct intake *intake_new(enum topic topic, const struct handler *handlers,
                          struct intake_owner owner)
{
    struct intake *intake = g_new(struct intake, 1);
    *intake =
        (struct intake){.topic = topics[topic].name,
                        .handlers = handlers,
                        .owner = owner,
                        .bell = bell_new(owner.arrived, owner.context),
                        .assigned = g_array_new(FALSE, FALSE, sizeof(struct assigned)),
                        .backlog = backlog_new(handlers),
                        .rereader = rereader_new(topic, handlers, owner.arrived, owner.context)};
    g_array_set_clear_func(intake->assigned, close_queue);
    intake->consumer = kafka_subscribe(topic, rebalance, intake);
    intake->events = rd_kafka_queue_get_consumer(intake->consumer);
    bell_watch(intake->bell, intake->events);
    return intake;
}

void intake_free(struct intake *intake)
{
    rereader_free(intake->rereader);
    commit_offsets(intake);
    g_array_set_size(intake->assigned, 0);
    bell_watch(NULL, intake->events);
    rd_kafka_queue_destroy(intake->events);
    kafka_close_consumer(intake->consumer);
    bell_free(intake->bell);
    g_array_unref(intake->assigned);
    backlog_unref(intake->backlog);
    g_free(intake);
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
static size_t take_message(struct intake *intake, rd_kafka_message_t *message)
{
    size_t commands = 0;
    if (message->err == RD_KAFKA_RESP_ERR__FATAL)
        log_fatal("the Kafka client cannot go on", "cause", rd_kafka_message_errstr(message));
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        log_warning("Kafka", "cause", rd_kafka_message_errstr(message));
    } else {
        struct record *record =
            record_decode(intake->handlers, message->partition, message->offset,
                          (ProtobufCBinaryData){message->len, message->payload});
        if (record->broken != NULL)
            intake->owner.broken(intake->owner.context, record);
        alert_if_newer(record);
        commands = record->task_count;
        backlog_add(intake->backlog, record);
    }
    rd_kafka_message_destroy(message);
    return MAX(commands, 1);
}

static size_t share_of_each(const struct intake *intake)
{
    return MOST_KEPT_BYTES / MAX(intake->assigned->len, 1);
}

static bool has_room(struct intake *intake, int32_t partition)
{
    while (backlog_bytes(intake->backlog, partition) >= share_of_each(intake))
        if (!backlog_make_room(intake->backlog, partition, g_get_real_time() - LATE))
            return false;
    return true;
}

static void read_partition(struct intake *intake, const struct assigned *assigned)
{
    for (size_t commands = 0; has_room(intake, assigned->partition);) {
        if (commands >= LONGEST_TURN) {
            bell_ring(intake->bell);
            return;
        }
        rd_kafka_message_t *message = rd_kafka_consume_queue(assigned->queue, 0);
        if (message == NULL)
            return;
        commands += take_message(intake, message);
    }
}

void intake_poll(struct intake *intake)
{
    for (rd_kafka_message_t *error; (error = rd_kafka_consumer_poll(intake->consumer, 0)) != NULL;)
        take_message(intake, error);
    if (!intake->has_inherited && !inherit_witnesses(intake))
        return;
    if (g_get_monotonic_time() - intake->committed_at >= COMMIT_PERIOD)
        commit_offsets(intake);
    for (unsigned i = 0; i < intake->assigned->len; i++)
        read_partition(intake, assigned_at(intake, i));
    rereader_poll(intake->rereader, intake->backlog, share_of_each(intake));
}

GArray *intake_partitions(const struct intake *intake)
{
    GArray *partitions = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (unsigned i = 0; i < intake->assigned->len; i++)
        g_array_append_val(partitions, assigned_at(intake, i)->partition);
    return partitions;
}

struct backlog *intake_backlog(const struct intake *intake)
{
    return intake->backlog;
}

bool intake_has_joined(const struct intake *intake)
{
    return intake->joined;
}
