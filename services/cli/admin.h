/* One request that changes Kafka's topics. Whatever fails, it says why and exits. */
#pragma once

#include "kafka/client.h"

struct admin {
    rd_kafka_t *kafka;
    const struct rd_kafka_metadata *cluster; /* as it was before */
    rd_kafka_AdminOptions_t *options;
    rd_kafka_queue_t *answers;
};

struct admin admin_open(rd_kafka_admin_op_t request);
void admin_close(struct admin *admin);

/* 0 if there is no such topic. */
int admin_partitions(const struct admin *admin, enum topic topic);

/* Waits for the answer, and prints `done` and the name of each topic that was changed. */
typedef const rd_kafka_topic_result_t **admin_results_fn(const rd_kafka_event_t *, size_t *count);
void admin_await(const struct admin *admin, admin_results_fn *results_of, const char *done);
