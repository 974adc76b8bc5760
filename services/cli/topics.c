#include "cli/topics.h"

#include "base/settings.h"
#include "cli/admin.h"

#include <glib.h>

enum {
    FEWEST_PARTITIONS = 3,
    MOST_REPLICAS = 3
};

/* A broker takes a producer's partitions one after another, with a flush for each. */
static int partitions_for(int brokers)
{
    int chosen = (int)setting_number(SETTING_PARTITIONS);
    return chosen > 0 ? chosen : MAX(2 * brokers, FEWEST_PARTITIONS);
}

static int replicas_for(int brokers)
{
    int chosen = (int)setting_number(SETTING_REPLICAS);
    return chosen > 0 ? chosen : MIN(brokers, MOST_REPLICAS);
}

/* An acknowledged record must be on two brokers or, where there is no second, on the disk. */
static rd_kafka_NewTopic_t *describe(const struct topic_info *info, int brokers)
{
    int replicas = replicas_for(brokers);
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

void create_topics(void)
{
    struct admin admin = admin_open(RD_KAFKA_ADMIN_OP_CREATETOPICS);
    rd_kafka_NewTopic_t *missing[TOPIC_COUNT];
    size_t count = 0;
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (admin_partitions(&admin, topic) == 0)
            missing[count++] = describe(&topics[topic], MAX(admin.cluster->broker_cnt, 1));
    if (count > 0) {
        rd_kafka_CreateTopics(admin.kafka, missing, count, admin.options, admin.answers);
        admin_await(&admin, rd_kafka_CreateTopics_result_topics, "Created topic");
    }
    rd_kafka_NewTopic_destroy_array(missing, count);
    admin_close(&admin);
}
