/* What the driver asks of Kafka, from any thread. A consumer group goes by the service that it is
 * named after, and reads one topic. */
#pragma once

#include "layout.h"

#include <glib.h>
#include <librdkafka/rdkafka.h>
#include <stdbool.h>

/* The notices' group, whose members are the payment workers. */
#define NOTICES WEBHOOK

typedef rd_kafka_topic_partition_list_t Offsets;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Offsets, rd_kafka_topic_partition_list_destroy)

void brokers_connect(void);
void brokers_disconnect(void);

/* Whether all three are there, each with every partition in sync. */
bool brokers_are_in_sync(void);
/* The node that leads one of the payment topic's partitions. */
int brokers_pick_leader(GRand *luck);

Offsets *topic_ends_now(enum service consumer);
bool group_has_reached(enum service consumer, const Offsets *ends);
/* By up to `most` records in each partition. The service must be stopped. */
void group_rewind(enum service consumer, int most, GRand *luck);

/* Appends to any partition of its topic, and notes in the evidence where the record went. */
void topic_spoil(enum service consumer, const void *bytes, size_t size, GRand *luck);
