#include "topics.h"

#include "trouble.h"

#include <librdkafka/rdkafka.h>
#include <stdbool.h>

enum {
    TIMEOUT_MS = 60000
};
enum wire_type {
    VARINT = 0,
    BYTES = 2
};

struct cursor {
    const uint8_t *at, *end;
};

static uint64_t take_varint(struct cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; cursor->at < cursor->end && shift < 64; shift += 7) {
        value |= (uint64_t)(*cursor->at & 0x7f) << shift;
        if (*cursor->at++ < 0x80)
            break;
    }
    return value;
}

static bool append_field(GString *line, struct cursor record, unsigned wanted)
{
    while (record.at < record.end) {
        uint64_t tag = take_varint(&record);
        uint64_t number = take_varint(&record);
        uint64_t size = tag % 8 == BYTES ? number : 0;
        if ((tag % 8 != VARINT && tag % 8 != BYTES) || size > (uint64_t)(record.end - record.at))
            return false;
        if (tag / 8 == wanted) {
            if (tag % 8 == BYTES)
                g_string_append_len(line, (const char *)record.at, (gssize)size);
            else
                g_string_append_printf(line, "%" G_GUINT64_FORMAT, number);
            return true;
        }
        record.at += size;
    }
    return false;
}

static void append_record(GString *lines, const rd_kafka_message_t *record, const unsigned *fields)
{
    const uint8_t *bytes = record->payload;
    for (; *fields != 0; fields++) {
        if (bytes == NULL ||
            !append_field(lines, (struct cursor){bytes, bytes + record->len}, *fields))
            cannot("find field %u in %s/%d/%" G_GINT64_FORMAT, *fields,
                   rd_kafka_topic_name(record->rkt), record->partition, record->offset);
        g_string_append_c(lines, fields[1] != 0 ? '\t' : '\n');
    }
}

static rd_kafka_t *new_reader(const char *brokers)
{
    char error[256];
    rd_kafka_conf_t *config = rd_kafka_conf_new();
    rd_kafka_conf_set(config, "bootstrap.servers", brokers, NULL, 0);
    rd_kafka_conf_set(config, "enable.partition.eof", "true", NULL, 0);
    rd_kafka_conf_set(config, "fetch.wait.max.ms", "10", NULL, 0);
    rd_kafka_conf_set(config, "queued.min.messages", "10000000", NULL, 0);
    rd_kafka_conf_set(config, "queued.max.messages.kbytes", "1000000", NULL, 0);
    rd_kafka_conf_set_log_cb(config, NULL);
    rd_kafka_t *reader = rd_kafka_new(RD_KAFKA_CONSUMER, config, error, sizeof error);
    if (reader == NULL)
        cannot("start a Kafka client: %s", error);
    return reader;
}

static int count_partitions(rd_kafka_t *reader, rd_kafka_topic_t *topic)
{
    const struct rd_kafka_metadata *metadata = NULL;
    if (rd_kafka_metadata(reader, false, topic, &metadata, TIMEOUT_MS) != 0 ||
        metadata->topics[0].partition_cnt == 0)
        cannot("find %s", rd_kafka_topic_name(topic));
    int count = metadata->topics[0].partition_cnt;
    rd_kafka_metadata_destroy(metadata);
    return count;
}

static void read_partition(rd_kafka_topic_t *topic, int partition, const unsigned *fields,
                           GString *lines)
{
    for (bool ended = false; !ended;) {
        rd_kafka_message_t *record = rd_kafka_consume(topic, partition, TIMEOUT_MS);
        ended = record != NULL && record->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
        if (record == NULL || (record->err != 0 && !ended))
            cannot("read %s to its end", rd_kafka_topic_name(topic));
        if (!ended && record->key != NULL)
            append_record(lines, record, fields);
        rd_kafka_message_destroy(record);
    }
    rd_kafka_consume_stop(topic, partition);
}

GString *read_topic(const char *brokers, const char *topic, const unsigned *fields)
{
    GString *lines = g_string_new("");
    rd_kafka_t *reader = new_reader(brokers);
    rd_kafka_topic_t *handle = rd_kafka_topic_new(reader, topic, NULL);
    int partitions = count_partitions(reader, handle);
    for (int partition = 0; partition < partitions; partition++)
        rd_kafka_consume_start(handle, partition, RD_KAFKA_OFFSET_BEGINNING);
    for (int partition = 0; partition < partitions; partition++)
        read_partition(handle, partition, fields, lines);
    rd_kafka_topic_destroy(handle);
    rd_kafka_destroy(reader);
    return lines;
}
