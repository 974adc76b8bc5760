#include "flood.h"

#include "cases.h"

#include <librdkafka/rdkafka.h>

enum {
    FLOODING_CONNECTIONS = 1024,
    FEWEST_LEFT = 200000,
    PATIENCE_S = 600
};

static int partitions_of(const char *topic)
{
    rd_kafka_t *kafka = rd_kafka_new(RD_KAFKA_PRODUCER, NULL, NULL, 0);
    rd_kafka_brokers_add(kafka, stack_variable("SANAD_KAFKA_BROKERS"));
    rd_kafka_topic_t *handle = rd_kafka_topic_new(kafka, topic, NULL);
    const struct rd_kafka_metadata *metadata = NULL;
    if (rd_kafka_metadata(kafka, 0, handle, &metadata, 10000) != RD_KAFKA_RESP_ERR_NO_ERROR)
        fail("cannot reach Kafka");
    int count = metadata->topics[0].partition_cnt;
    rd_kafka_metadata_destroy(metadata);
    rd_kafka_topic_destroy(handle);
    rd_kafka_destroy(kafka);
    return count;
}

static int partition_of(const struct station *station, int partitions)
{
    return rd_kafka_msg_partitioner_murmur2(NULL, station->id, UUID_LENGTH, partitions, NULL, NULL);
}

static unsigned quiet_station(const struct world *world)
{
    int partitions = partitions_of("sanad.commands.payment");
    for (unsigned i = 1; i < STATIONS; i++)
        if (partition_of(&world->stations[i], partitions) !=
            partition_of(&world->stations[0], partitions))
            return i;
    fail("every station is on one partition");
}

static void control_worker(const char *verb)
{
    g_free(run_program((const char *[]){SANAD_LOCAL, verb, "payment", NULL}));
}

void flood_begin(struct world *world, guint64 payments)
{
    world->quiet_station = quiet_station(world);
    control_worker("stop");
    struct tally tally = load_run(&(struct load){.compose = compose_queued_payment,
                                                 .context = world,
                                                 .connections = FLOODING_CONNECTIONS,
                                                 .requests = payments});
    if (tally.queued != payments)
        fail("only %" G_GUINT64_FORMAT " payments were queued", tally.queued);
    control_worker("start");
}

void flood_end(PGconn *database, guint64 entries)
{
    guint64 left = entries - MIN(database_entries(database), entries);
    note("  %" G_GUINT64_FORMAT " payments were still queued", left);
    if (left < FEWEST_LEFT)
        fail("the flood ebbed too soon: raise --queued or lower --seconds");
    for (gint64 since = g_get_monotonic_time(); database_entries(database) < entries;) {
        if (seconds_since(since) > PATIENCE_S)
            fail("the queued payments were not all applied");
        g_usleep(G_USEC_PER_SEC);
    }
}
