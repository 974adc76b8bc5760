#include "cli/topics.h"

#include "base/log.h"
#include "base/settings.h"
#include "kafka/client.h"

enum {
    TIMEOUT_MS = 20000,
    FEWEST_PARTITIONS = 3,
    MOST_REPLICAS = 3
};

static bool exists(const struct rd_kafka_metadata *cluster, const char *name)
{
    for (int i = 0; i < cluster->topic_cnt; i++)
        if (g_str_equal(cluster->topics[i].topic, name))
            return true;
    return false;
}

/* A broker takes a producer's partitions one after another, with a flush for each. */
static int partitions_for(int brokers)
{
    int chosen = (int)setting_number(SETTING_PARTITIONS);
    return chosen > 0 ? chosen : MAX(2 * brokers, FEWEST_PARTITIONS);
}

/* An acknowledged record must be on two brokers or, where there is no second, on the disk. */
static rd_kafka_NewTopic_t *describe(const struct topic_info *info, int brokers)
{
    int replicas = MIN(brokers, MOST_REPLICAS);
    rd_kafka_NewTopic_t *topic =
        rd_kafka_NewTopic_new(info->name, partitions_for(brokers), replicas, NULL, 0);
    rd_kafka_NewTopic_set_config(topic, "retention.ms", info->retention_ms);
    rd_kafka_NewTopic_set_config(topic, "max.message.bytes", LARGEST_RECORD_BYTES);
    rd_kafka_NewTopic_set_config(topic, "unclean.leader.election.enable", "false");
    if (info->durable && replicas == MOST_REPLICAS)
        rd_kafka_NewTopic_set_config(topic, "min.insync.replicas", "2");
    else if (info->durable)
        rd_kafka_NewTopic_set_config(topic, "flush.messages", "1");
    return topic;
}

static void report(rd_kafka_event_t *event)
{
    if (rd_kafka_event_error(event) != RD_KAFKA_RESP_ERR_NO_ERROR)
        log_fatal("cannot create the topics", "cause", rd_kafka_event_error_string(event));
    size_t count = 0;
    const rd_kafka_topic_result_t **results =
        rd_kafka_CreateTopics_result_topics(rd_kafka_event_CreateTopics_result(event), &count);
    for (size_t i = 0; i < count; i++) {
        const char *name = rd_kafka_topic_result_name(results[i]);
        rd_kafka_resp_err_t error = rd_kafka_topic_result_error(results[i]);
        if (error == RD_KAFKA_RESP_ERR_NO_ERROR)
            printf("Created topic %s\n", name);
        else if (error != RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
            log_fatal("cannot create a topic", "topic", name, "cause",
                      rd_kafka_topic_result_error_string(results[i]));
    }
}

static void create(rd_kafka_t *kafka, rd_kafka_NewTopic_t **missing, size_t count)
{
    rd_kafka_queue_t *answers = rd_kafka_queue_new(kafka);
    rd_kafka_AdminOptions_t *options =
        rd_kafka_AdminOptions_new(kafka, RD_KAFKA_ADMIN_OP_CREATETOPICS);
    rd_kafka_AdminOptions_set_operation_timeout(options, TIMEOUT_MS, NULL, 0);
    rd_kafka_AdminOptions_set_request_timeout(options, 2 * TIMEOUT_MS, NULL, 0);
    rd_kafka_CreateTopics(kafka, missing, count, options, answers);
    rd_kafka_event_t *event =
        rd_kafka_queue_poll(answers, -1); /* the request has its own timeout */
    report(event);
    rd_kafka_event_destroy(event);
    rd_kafka_AdminOptions_destroy(options);
    rd_kafka_queue_destroy(answers);
}

void create_topics(void)
{
    rd_kafka_t *kafka = kafka_open(RD_KAFKA_PRODUCER, kafka_config((const char *const[]){NULL}));
    const struct rd_kafka_metadata *cluster = kafka_cluster(kafka);

    rd_kafka_NewTopic_t *missing[TOPIC_COUNT];
    size_t count = 0;
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (!exists(cluster, topics[topic].name))
            missing[count++] = describe(&topics[topic], MAX(cluster->broker_cnt, 1));
    if (count > 0)
        create(kafka, missing, count);
    rd_kafka_NewTopic_destroy_array(missing, count);
    rd_kafka_metadata_destroy(cluster);
    rd_kafka_destroy(kafka);
}
