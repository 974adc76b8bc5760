#include "cli/admin.h"

#include "base/log.h"

enum {
    TIMEOUT_MS = 20000
};

struct admin admin_open(rd_kafka_admin_op_t request)
{
    rd_kafka_t *kafka = kafka_open(RD_KAFKA_PRODUCER, kafka_config((const char *const[]){NULL}));
    struct admin admin = {kafka, kafka_cluster(kafka), rd_kafka_AdminOptions_new(kafka, request),
                          rd_kafka_queue_new(kafka)};
    rd_kafka_AdminOptions_set_operation_timeout(admin.options, TIMEOUT_MS, NULL, 0);
    rd_kafka_AdminOptions_set_request_timeout(admin.options, 2 * TIMEOUT_MS, NULL, 0);
    return admin;
}

void admin_close(struct admin *admin)
{
    rd_kafka_AdminOptions_destroy(admin->options);
    rd_kafka_queue_destroy(admin->answers);
    rd_kafka_metadata_destroy(admin->cluster);
    rd_kafka_destroy(admin->kafka);
}

int admin_partitions(const struct admin *admin, enum topic topic)
{
    for (int i = 0; i < admin->cluster->topic_cnt; i++)
        if (g_str_equal(admin->cluster->topics[i].topic, topics[topic].name))
            return admin->cluster->topics[i].partition_cnt;
    return 0;
}

void admin_await(const struct admin *admin, admin_results_fn *results_of, const char *done)
{
    rd_kafka_event_t *event = rd_kafka_queue_poll(admin->answers, -1); /* it has its own timeout */
    if (rd_kafka_event_error(event) != RD_KAFKA_RESP_ERR_NO_ERROR)
        log_fatal("cannot change the topics", "cause", rd_kafka_event_error_string(event));
    size_t count = 0;
    const rd_kafka_topic_result_t **results = results_of(event, &count);
    for (size_t i = 0; i < count; i++) {
        const char *name = rd_kafka_topic_result_name(results[i]);
        rd_kafka_resp_err_t error = rd_kafka_topic_result_error(results[i]);
        if (error == RD_KAFKA_RESP_ERR_NO_ERROR)
            printf("%s %s\n", done, name);
        else if (error != RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS)
            log_fatal("cannot change a topic", "topic", name, "cause",
                      rd_kafka_topic_result_error_string(results[i]));
    }
    rd_kafka_event_destroy(event);
}
