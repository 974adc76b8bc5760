/* Prints the latest records of sanad.notifications.sms, as a gateway would get them: the recipient,
 * a tab and the text of each whose id contains the argument. */
#include "base/arena.h"
#include "base/log.h"
#include "base/settings.h"
#include "kafka/client.h"
#include "notifications.pb-c.h"

enum {
    TIMEOUT_MS = 20000,
    LATEST_OF_EACH_PARTITION = 1000
};

static void print_partition(rd_kafka_topic_t *topic, int32_t partition, const char *id_part)
{
    g_autoptr(Arena) arena = arena_new(4096);
    rd_kafka_consume_start(topic, partition, RD_KAFKA_OFFSET_TAIL(LATEST_OF_EACH_PARTITION));
    for (bool ended = false; !ended;) {
        rd_kafka_message_t *record = rd_kafka_consume(topic, partition, TIMEOUT_MS);
        ended = record != NULL && record->err == RD_KAFKA_RESP_ERR__PARTITION_EOF;
        if (record == NULL || (record->err != RD_KAFKA_RESP_ERR_NO_ERROR && !ended))
            log_fatal("cannot read the topic");
        const Sanad__Sms *sms = arena_unpack(arena, &sanad__sms__descriptor,
                                             (ProtobufCBinaryData){record->len, record->payload});
        if (!ended && sms != NULL && strstr(sms->id, id_part) != NULL)
            printf("%s\t%s\n", sms->recipient, sms->text);
        rd_kafka_message_destroy(record);
    }
    rd_kafka_consume_stop(topic, partition);
}

int main(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        g_printerr("Usage: sanad-read-sms [PART_OF_AN_ID]\n");
        return 2;
    }
    settings_load();
    rd_kafka_t *kafka = kafka_open(
        RD_KAFKA_CONSUMER,
        kafka_config((const char *const[]){"enable.partition.eof", "true", "fetch.wait.max.ms",
                                           "10", "auto.offset.reset", "earliest", NULL}));
    rd_kafka_topic_t *topic = rd_kafka_topic_new(kafka, topics[TOPIC_SMS].name, NULL);
    const struct rd_kafka_metadata *metadata = NULL;
    if (rd_kafka_metadata(kafka, false, topic, &metadata, TIMEOUT_MS) != RD_KAFKA_RESP_ERR_NO_ERROR)
        log_fatal("cannot reach Kafka");
    for (int32_t partition = 0; partition < metadata->topics[0].partition_cnt; partition++)
        print_partition(topic, partition, argc == 2 ? argv[1] : "");
    rd_kafka_metadata_destroy(metadata);
    rd_kafka_topic_destroy(topic);
    rd_kafka_destroy(kafka);
    return 0;
}
