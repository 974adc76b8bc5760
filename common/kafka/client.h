/* librdkafka handles with Sanad's settings. A bad setting ends the program, naming it. */
#pragma once

#include "kafka/topics.h"

#include <librdkafka/rdkafka.h>
#include <protobuf-c/protobuf-c.h>

/* `properties` is names and values, ending in NULL. SANAD_KAFKA_CONFIG may override the tuning
 * that this sets, but not `properties`, on which the guarantees rest. */
rd_kafka_conf_t *kafka_config(const char *const *properties);
/* Takes `config`. */
rd_kafka_t *kafka_open(rd_kafka_type_t type, rd_kafka_conf_t *config);
/* For a command, before its other requests. Waits a while for brokers that are down, but exits at
 * once, naming the cause, if TLS or SASL fails. The caller destroys it. */
const struct rd_kafka_metadata *kafka_cluster(rd_kafka_t *kafka);
/* Joins a command topic's group, or else the program's. Offsets move only when the caller stores
 * them. `rebalance` may be NULL. Everything arrives on the consumer's one queue. */
typedef void kafka_rebalance_fn(rd_kafka_t *consumer, rd_kafka_resp_err_t event,
                                rd_kafka_topic_partition_list_t *partitions, void *context);
rd_kafka_t *kafka_subscribe(enum topic topic, kafka_rebalance_fn *rebalance, void *context);
/* Commits and leaves the group if Kafka answers within a few seconds, and frees the handle. */
void kafka_close_consumer(rd_kafka_t *consumer);

/* Called from rd_kafka_poll or rd_kafka_flush, once for each record that was sent. */
typedef void kafka_report_fn(void *context, void *token, rd_kafka_resp_err_t error);

/* Sending is safe on any thread. */
struct producer {
    rd_kafka_t *kafka;
    rd_kafka_topic_t *topics[TOPIC_COUNT];
    kafka_report_fn *report;
    void *context;
};

/* `linger_ms` is how long a record may wait to be batched with others. */
struct producer *producer_new(const char *linger_ms, kafka_report_fn *report, void *context);
/* Learns the topic's partitions ahead of its first record. Call it for each topic to be used. */
void producer_use(struct producer *producer, enum topic topic);
/* Records still unsent are reported as failed. */
void producer_free(struct producer *producer);

struct destination {
    enum topic topic;
    const char *key;   /* picks the partition; without one, */
    int32_t partition; /* this does */
};

/* Unless this fails at once, `token` comes back in a report. */
rd_kafka_resp_err_t producer_send(struct producer *producer, struct destination to,
                                  const ProtobufCMessage *message, void *token);
