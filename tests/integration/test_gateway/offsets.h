/* Moves the offsets of a consumer group whose members are stopped. */
#pragma once

#include <librdkafka/rdkafka.h>
#include <stdbool.h>

/* Where each partition of the topic ends now. */
rd_kafka_topic_partition_list_t *topic_ends(const char *topic);
void move_group(const char *group, const rd_kafka_topic_partition_list_t *offsets);
/* Whether the group has committed everything in the topic. */
bool has_caught_up(const char *group, const char *topic);
