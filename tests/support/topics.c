#include "support/topics.h"

#include <librdkafka/rdkafka.h>

enum {
    TIMEOUT_MS = PATIENCE_S * 1000
};

struct bookmark {
    rd_kafka_t *client;
    const char *topic;
    rd_kafka_topic_partition_list_t *ends;
};

static void check(rd_kafka_resp_err_t error, const char *doing)
{
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        story_fail("%s: %s", doing, rd_kafka_err2str(error));
}

/* `properties` is names and values in turn, then NULL. */
static rd_kafka_t *new_client(rd_kafka_type_t type, const char *const *properties)
{
    char error[256] = "";
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(conf, NULL);
    rd_kafka_conf_set(conf, "bootstrap.servers", from_environment("SANAD_KAFKA_BROKERS"), NULL, 0);
    for (; *properties != NULL; properties += 2)
        if (rd_kafka_conf_set(conf, properties[0], properties[1], error, sizeof error) !=
            RD_KAFKA_CONF_OK)
            story_fail("%s", error);
    rd_kafka_t *client = rd_kafka_new(type, conf, error, sizeof error);
    if (client == NULL)
        story_fail("%s", error);
    return client;
}

/* A consumer that never joins a group. With a `group`, it can read and move that group's offsets.
 */
static rd_kafka_t *new_reader(const char *group)
{
    const char *properties[] = {"fetch.wait.max.ms",
                                "10",
                                "enable.auto.commit",
                                "false",
                                group != NULL ? "group.id" : NULL,
                                group,
                                NULL};
    return new_client(RD_KAFKA_CONSUMER, properties);
}

static rd_kafka_topic_t *topic_handle(rd_kafka_t *client, const char *topic)
{
    return rd_kafka_topic_new(client, topic, NULL);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rd_kafka_t, rd_kafka_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rd_kafka_topic_t, rd_kafka_topic_destroy)

/* Every partition of the topic, with the offset of its next record. */
static rd_kafka_topic_partition_list_t *ends_of(rd_kafka_t *client, const char *topic)
{
    g_autoptr(rd_kafka_topic_t) handle = topic_handle(client, topic);
    const struct rd_kafka_metadata *metadata = NULL;
    check(rd_kafka_metadata(client, false, handle, &metadata, TIMEOUT_MS), topic);
    int count = metadata->topics[0].partition_cnt;
    rd_kafka_metadata_destroy(metadata);
    if (count == 0)
        story_fail("there is no topic %s", topic);

    rd_kafka_topic_partition_list_t *ends = rd_kafka_topic_partition_list_new(count);
    for (int partition = 0; partition < count; partition++) {
        int64_t first = 0;
        int64_t *end = &rd_kafka_topic_partition_list_add(ends, topic, partition)->offset;
        check(rd_kafka_query_watermark_offsets(client, topic, partition, &first, end, TIMEOUT_MS),
              topic);
    }
    return keep(ends, (GDestroyNotify)rd_kafka_topic_partition_list_destroy);
}

const struct bookmark *bookmark(const char *topic)
{
    struct bookmark *mark = keep_new(struct bookmark, 1);
    mark->client = keep(new_reader(NULL), (GDestroyNotify)rd_kafka_destroy);
    mark->topic = topic;
    mark->ends = ends_of(mark->client, topic);
    return mark;
}

static struct record record_in(const rd_kafka_message_t *message)
{
    const char *key = message->key != NULL ? message->key : "";
    return (struct record){message->partition, message->offset,
                           text("%.*s", (int)message->key_len, key),
                           keep(g_memdup2(message->payload, message->len), g_free), message->len};
}

static void read_partition(const struct bookmark *mark, int partition, int64_t end,
                           const char *key_part, GArray *into)
{
    g_autoptr(rd_kafka_topic_t) handle = topic_handle(mark->client, mark->topic);
    int64_t next = mark->ends->elems[partition].offset;
    rd_kafka_consume_start(handle, partition, next);
    while (next < end) {
        rd_kafka_message_t *message = rd_kafka_consume(handle, partition, TIMEOUT_MS);
        check(message != NULL ? message->err : RD_KAFKA_RESP_ERR__TIMED_OUT, mark->topic);
        struct record record = record_in(message);
        rd_kafka_message_destroy(message);
        if (strstr(record.key, key_part) != NULL)
            g_array_append_val(into, record);
        next = record.offset + 1;
    }
    rd_kafka_consume_stop(handle, partition);
}

struct records records_since(const struct bookmark *mark, const char *key_part)
{
    GArray *found =
        keep(g_array_new(FALSE, FALSE, sizeof(struct record)), (GDestroyNotify)g_array_unref);
    const rd_kafka_topic_partition_list_t *ends = ends_of(mark->client, mark->topic);
    for (int partition = 0; partition < ends->cnt; partition++)
        if (ends->elems[partition].offset > mark->ends->elems[partition].offset)
            read_partition(mark, partition, ends->elems[partition].offset, key_part, found);
    return (struct records){found->len, (struct record *)found->data};
}

struct records await_records(const struct bookmark *mark, const char *key_part, size_t count)
{
    struct records records;
    for (int64_t since_us = g_get_monotonic_time();
         (records = records_since(mark, key_part)).count < count;)
        wait_a_moment(since_us, text("%s has %zu records keyed *%s*, not %zu", mark->topic, count,
                                     key_part, records.count));
    return records;
}

static void release_message(void *message)
{
    protobuf_c_message_free_unpacked(message, NULL);
}

void *decode(const struct record *record, const ProtobufCMessageDescriptor *type)
{
    ProtobufCMessage *message = protobuf_c_message_unpack(type, NULL, record->size, record->value);
    if (message == NULL)
        story_fail("the record keyed \"%s\" is not a %s", record->key, type->name);
    return keep(message, release_message);
}

void produce(const char *topic, struct record record)
{
    g_autoptr(rd_kafka_t) producer =
        new_client(RD_KAFKA_PRODUCER, (const char *[]){"acks", "all", NULL});
    ends_of(producer, topic); /* without the topic's metadata, a first record waits a second */
    check(rd_kafka_producev(producer, RD_KAFKA_V_TOPIC(topic),
                            RD_KAFKA_V_PARTITION(record.partition),
                            RD_KAFKA_V_KEY(record.key, strlen(record.key)),
                            RD_KAFKA_V_VALUE((void *)record.value, record.size), RD_KAFKA_V_END),
          topic);
    check(rd_kafka_flush(producer, TIMEOUT_MS), topic);
}

const char *commands_topic(const char *worker)
{
    return text("sanad.commands.%s", worker);
}

int64_t lag_of(const char *worker)
{
    g_autoptr(rd_kafka_t) client = new_reader(text("sanad-%s", worker));
    rd_kafka_topic_partition_list_t *offsets = ends_of(client, commands_topic(worker));
    check(rd_kafka_committed(client, offsets, TIMEOUT_MS), "reading offsets");
    int64_t lag = 0;
    for (int partition = 0; partition < offsets->cnt; partition++) {
        const rd_kafka_topic_partition_t *committed = &offsets->elems[partition];
        int64_t first = 0;
        int64_t end = 0;
        check(rd_kafka_query_watermark_offsets(client, committed->topic, partition, &first, &end,
                                               TIMEOUT_MS),
              committed->topic);
        lag += end - MAX(committed->offset, first);
    }
    return lag;
}

void rewind_to_zero(const char *worker)
{
    g_autoptr(rd_kafka_t) client = new_reader(text("sanad-%s", worker));
    rd_kafka_topic_partition_list_t *offsets = ends_of(client, commands_topic(worker));
    for (int partition = 0; partition < offsets->cnt; partition++)
        offsets->elems[partition].offset = 0;
    /* The broker refuses until it counts the group as empty. */
    eventually(rd_kafka_commit(client, offsets, false) == RD_KAFKA_RESP_ERR_NO_ERROR);
}

void discard_commands(const char *worker)
{
    g_autoptr(rd_kafka_t) client = new_reader(NULL);
    rd_kafka_DeleteRecords_t *deletion =
        rd_kafka_DeleteRecords_new(ends_of(client, commands_topic(worker)));
    rd_kafka_queue_t *results = rd_kafka_queue_new(client);
    rd_kafka_DeleteRecords(client, &deletion, 1, NULL, results);
    rd_kafka_event_t *result = rd_kafka_queue_poll(results, -1);
    rd_kafka_resp_err_t error = rd_kafka_event_error(result);
    rd_kafka_event_destroy(result);
    rd_kafka_queue_destroy(results);
    rd_kafka_DeleteRecords_destroy(deletion);
    check(error, "deleting records");
}
