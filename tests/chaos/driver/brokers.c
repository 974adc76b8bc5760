#include "brokers.h"

#include "evidence.h"
#include "waiting.h"

enum {
    TIMEOUT_MS = 1000
};

static const char *const topics[SERVICES] = {[BILLING] = "sanad.commands.billing",
                                             [PAYMENT] = "sanad.commands.payment",
                                             [SMS] = "sanad.notifications.sms.status",
                                             [NOTICES] = "sanad.provider.notices",
                                             [GATEWAY] = "sanad.notifications.sms"};

static rd_kafka_t *producer;
static rd_kafka_t *observers[SERVICES]; /* of each group, which they never join */

/* Quick to leave a broker that has stalled, or the driver would measure its own recovery. */
static rd_kafka_conf_t *impatient_config(void)
{
    rd_kafka_conf_t *config = rd_kafka_conf_new();
    const char *const properties[][2] = {{"bootstrap.servers", g_getenv("SANAD_KAFKA_BROKERS")},
                                         {"socket.timeout.ms", "2000"},
                                         {"socket.connection.setup.timeout.ms", "2000"},
                                         {"reconnect.backoff.max.ms", "300"},
                                         {"topic.metadata.refresh.interval.ms", "1000"},
                                         {"metadata.max.age.ms", "3000"},
                                         {"coordinator.query.interval.ms", "1000"},
                                         {"enable.sparse.connections", "false"},
                                         {"enable.auto.commit", "false"}};
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        rd_kafka_conf_set(config, properties[i][0], properties[i][1], NULL, 0);
    rd_kafka_conf_set_log_cb(config, NULL);
    return config;
}

static void note_spoilt(G_GNUC_UNUSED rd_kafka_t *kafka, const rd_kafka_message_t *record,
                        G_GNUC_UNUSED void *unused)
{
    if (record->err != RD_KAFKA_RESP_ERR_NO_ERROR)
        give_up("Kafka did not take a broken record: %s", rd_kafka_err2str(record->err));
    evidence_add(BROKEN_RECORDS, "%s\t%d\t%" PRId64, rd_kafka_topic_name(record->rkt),
                 record->partition, record->offset);
}

void brokers_connect(void)
{
    rd_kafka_conf_t *config = impatient_config();
    rd_kafka_conf_set_dr_msg_cb(config, note_spoilt);
    producer = rd_kafka_new(RD_KAFKA_PRODUCER, config, NULL, 0);
    for (enum service service = BILLING; service < SERVICES; service++) {
        g_autofree char *group = g_strconcat("sanad-", service_names[service], NULL);
        config = impatient_config();
        rd_kafka_conf_set(config, "group.id", group, NULL, 0);
        observers[service] = rd_kafka_new(RD_KAFKA_CONSUMER, config, NULL, 0);
    }
}

void brokers_disconnect(void)
{
    g_clear_pointer(&producer, rd_kafka_destroy);
    for (enum service service = BILLING; service < SERVICES; service++)
        g_clear_pointer(&observers[service], rd_kafka_destroy);
}

typedef const struct rd_kafka_metadata Cluster;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cluster, rd_kafka_metadata_destroy)

static Cluster *describe_cluster(void)
{
    Cluster *cluster = NULL;
    return rd_kafka_metadata(producer, true, NULL, &cluster, TIMEOUT_MS) == 0 ? cluster : NULL;
}

bool brokers_are_in_sync(void)
{
    g_autoptr(Cluster) cluster = describe_cluster();
    bool in_sync = cluster != NULL && cluster->broker_cnt == BROKERS;
    for (int i = 0; in_sync && i < cluster->topic_cnt; i++)
        for (int partition = 0; partition < cluster->topics[i].partition_cnt; partition++)
            in_sync &= cluster->topics[i].partitions[partition].isr_cnt == BROKERS;
    return in_sync;
}

static int leader_of(const char *topic, int partition)
{
    g_autoptr(Cluster) cluster = describe_cluster();
    for (int i = 0; cluster != NULL && i < cluster->topic_cnt; i++)
        if (g_str_equal(cluster->topics[i].topic, topic))
            return cluster->topics[i].partitions[partition].leader;
    return -1;
}

int brokers_pick_leader(GRand *luck)
{
    int partition = g_rand_int_range(luck, 0, PARTITIONS);
    int leader = -1;
    AWAIT((leader = leader_of(topics[PAYMENT], partition)) >= 0, "a partition had a leader");
    return leader;
}

typedef rd_kafka_resp_err_t offsets_query(rd_kafka_t *, Offsets *, int timeout_ms);

/* NULL unless every partition answers. Asked for the "time" END, Kafka gives the next offset. */
static Offsets *ask_offsets(enum service consumer, offsets_query *query)
{
    g_autoptr(Offsets) offsets = rd_kafka_topic_partition_list_new(PARTITIONS);
    for (int partition = 0; partition < PARTITIONS; partition++)
        rd_kafka_topic_partition_list_add(offsets, topics[consumer], partition)->offset =
            RD_KAFKA_OFFSET_END;
    bool answered = query(observers[consumer], offsets, TIMEOUT_MS) == 0;
    for (int partition = 0; partition < PARTITIONS; partition++)
        answered &= offsets->elems[partition].err == 0;
    return answered ? g_steal_pointer(&offsets) : NULL;
}

static Offsets *await_offsets(enum service consumer, offsets_query *query)
{
    Offsets *offsets = NULL;
    AWAIT((offsets = ask_offsets(consumer, query)) != NULL, "Kafka told the offsets of %s",
          topics[consumer]);
    return offsets;
}

Offsets *topic_ends_now(enum service consumer)
{
    return await_offsets(consumer, rd_kafka_offsets_for_times);
}

bool group_has_reached(enum service consumer, const Offsets *ends)
{
    g_autoptr(Offsets) committed = ask_offsets(consumer, rd_kafka_committed);
    bool reached = committed != NULL;
    for (int partition = 0; reached && partition < PARTITIONS; partition++)
        reached = MAX(committed->elems[partition].offset, 0) >= ends->elems[partition].offset;
    return reached;
}

void group_rewind(enum service consumer, int most, GRand *luck)
{
    g_autoptr(Offsets) offsets = await_offsets(consumer, rd_kafka_committed);
    for (int partition = 0; partition < PARTITIONS; partition++) {
        int64_t *offset = &offsets->elems[partition].offset;
        *offset -= g_rand_int_range(luck, 1, most);
        *offset = MAX(*offset, 0);
    }
    AWAIT(rd_kafka_commit(observers[consumer], offsets, false) == 0, "the group of %s was empty",
          service_names[consumer]);
}

void topic_spoil(enum service consumer, const void *bytes, size_t size, GRand *luck)
{
    if (rd_kafka_producev(producer, RD_KAFKA_V_TOPIC(topics[consumer]),
                          RD_KAFKA_V_PARTITION(g_rand_int_range(luck, 0, PARTITIONS)),
                          RD_KAFKA_V_MSGFLAGS(RD_KAFKA_MSG_F_COPY),
                          RD_KAFKA_V_VALUE((void *)bytes, size), RD_KAFKA_V_END) != 0)
        give_up("cannot produce to %s", topics[consumer]);
    AWAIT(rd_kafka_flush(producer, TIMEOUT_MS) == 0, "Kafka had a broken record");
}
