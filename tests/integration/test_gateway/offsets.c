#include "integration/test_gateway/offsets.h"

#include "support/story.h"

enum {
    TIMEOUT_MS = PATIENCE_S * 1000
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(rd_kafka_t, rd_kafka_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rd_kafka_topic_t, rd_kafka_topic_destroy)

/* It never joins the group. */
static rd_kafka_t *new_client(const char *group)
{
    rd_kafka_conf_t *conf = rd_kafka_conf_new();
    rd_kafka_conf_set_log_cb(conf, NULL);
    rd_kafka_conf_set(conf, "bootstrap.servers", from_environment("SANAD_KAFKA_BROKERS"), NULL, 0);
    rd_kafka_conf_set(conf, "group.id", group, NULL, 0);
    rd_kafka_conf_set(conf, "enable.auto.commit", "false", NULL, 0);
    return rd_kafka_new(RD_KAFKA_CONSUMER, conf, NULL, 0);
}

rd_kafka_topic_partition_list_t *topic_ends(const char *topic)
{
    g_autoptr(rd_kafka_t) client = new_client("tests");
    g_autoptr(rd_kafka_topic_t) handle = rd_kafka_topic_new(client, topic, NULL);
    const struct rd_kafka_metadata *metadata = NULL;
    assert_int_equal(rd_kafka_metadata(client, false, handle, &metadata, TIMEOUT_MS), 0);
    rd_kafka_topic_partition_list_t *ends = rd_kafka_topic_partition_list_new(0);
    for (int partition = 0; partition < metadata->topics[0].partition_cnt; partition++) {
        int64_t *end = &rd_kafka_topic_partition_list_add(ends, topic, partition)->offset;
        assert_int_equal(rd_kafka_query_watermark_offsets(client, topic, partition, &(int64_t){0},
                                                          end, TIMEOUT_MS),
                         0);
    }
    rd_kafka_metadata_destroy(metadata);
    return keep(ends, (GDestroyNotify)rd_kafka_topic_partition_list_destroy);
}

void move_group(const char *group, const rd_kafka_topic_partition_list_t *offsets)
{
    g_autoptr(rd_kafka_t) client = new_client(group);
    /* The broker refuses until it counts the group as empty. */
    eventually(rd_kafka_commit(client, offsets, false) == RD_KAFKA_RESP_ERR_NO_ERROR);
}

bool has_caught_up(const char *group, const char *topic)
{
    g_autoptr(rd_kafka_t) client = new_client(group);
    const rd_kafka_topic_partition_list_t *ends = topic_ends(topic);
    rd_kafka_topic_partition_list_t *committed =
        keep(rd_kafka_topic_partition_list_copy(ends),
             (GDestroyNotify)rd_kafka_topic_partition_list_destroy);
    assert_int_equal(rd_kafka_committed(client, committed, TIMEOUT_MS), 0);
    for (int i = 0; i < ends->cnt; i++)
        if (MAX(committed->elems[i].offset, 0) < ends->elems[i].offset)
            return false;
    return true;
}
