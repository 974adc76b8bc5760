#include "kafka/client.h"

#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"

#include <glib.h>
#include <openssl/x509.h>
#include <syslog.h>
#include <unistd.h>

/* clang-format off */
static const char *const tuning[] = {
    "socket.nagle.disable", "true",
    "socket.keepalive.enable", "true",
    "reconnect.backoff.max.ms", "1000",
    /* A broker that freezes, or loses its host, closes no connection. Its partitions get new
     * leaders within seconds, but by default a client would wait a minute before it refreshed its
     * metadata. */
    "socket.timeout.ms", "4000",
    "socket.connection.setup.timeout.ms", "4000",
    "api.version.request.timeout.ms", "4000",
    "topic.metadata.refresh.interval.ms", "2000",
    "metadata.max.age.ms", "900000",
    "log.connection.close", "false",
    "log_level", "4",
    "message.max.bytes", LARGEST_RECORD_BYTES,
    NULL,
};
/* clang-format on */

static void set(rd_kafka_conf_t *config, const char *name, const char *value)
{
    char error[256];
    if (rd_kafka_conf_set(config, name, value, error, sizeof error) != RD_KAFKA_CONF_OK)
        log_fatal("a Kafka property is not valid", "property", name, "cause", error);
}

static void set_all(rd_kafka_conf_t *config, const char *const *properties)
{
    for (; properties[0] != NULL; properties += 2)
        set(config, properties[0], properties[1]);
}

static void set_operators_own(rd_kafka_conf_t *config)
{
    const char *text = setting_text(SETTING_KAFKA_CONFIG);
    g_auto(GStrv) lines = g_strsplit(text == NULL ? "" : text, "\n", 0);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) parts = g_strsplit(g_strstrip(*line), "=", 2);
        if (parts[0] == NULL || parts[0][0] == '#')
            continue;
        if (parts[1] == NULL)
            log_fatal("each line of SANAD_KAFKA_CONFIG must be name=value");
        set(config, g_strstrip(parts[0]), g_strstrip(parts[1]));
    }
}

/* Before 2.6.1, librdkafka's SCRAM fails against Kafka 4 as if the password were wrong. */
static void refuse_broken_scram(const rd_kafka_conf_t *config)
{
    const int first_working_version = 0x02060100;
    char mechanism[64] = "";
    rd_kafka_conf_get(config, "sasl.mechanisms", mechanism, &(size_t){sizeof mechanism});
    if (g_str_has_prefix(mechanism, "SCRAM") && rd_kafka_version() < first_working_version)
        log_fatal("SASL/SCRAM needs librdkafka 2.6.1 or later: use mutual TLS, or PLAIN over TLS",
                  "librdkafka", rd_kafka_version_str());
}

static void log_from_kafka(G_GNUC_UNUSED const rd_kafka_t *kafka, int level,
                           G_GNUC_UNUSED const char *facility, const char *text)
{
    log_line(level <= LOG_WARNING ? LOG_LEVEL_WARNING : LOG_LEVEL_INFO, "Kafka", "cause", text,
             NULL);
}

/* The library recovers from every other error by itself, and has logged it. */
static void stop_if_fatal(rd_kafka_t *kafka, int error, G_GNUC_UNUSED const char *reason,
                          G_GNUC_UNUSED void *context)
{
    char cause[256];
    if (error == RD_KAFKA_RESP_ERR__FATAL && rd_kafka_fatal_error(kafka, cause, sizeof cause))
        log_fatal("the Kafka client cannot go on", "cause", cause);
}

/* Keeps OpenSSL's verdict, and gives the log its reason: left alone, librdkafka blames the
 * authority even for a wrong host name. */
static int explain_certificate(G_GNUC_UNUSED rd_kafka_t *kafka, G_GNUC_UNUSED const char *broker,
                               G_GNUC_UNUSED int32_t broker_id, int *error, G_GNUC_UNUSED int depth,
                               G_GNUC_UNUSED const char *certificate, G_GNUC_UNUSED size_t size,
                               char *reason, size_t reason_size, G_GNUC_UNUSED void *context)
{
    g_strlcpy(reason, X509_verify_cert_error_string(*error), reason_size);
    return *error == X509_V_OK;
}

static rd_kafka_conf_t *complete(rd_kafka_conf_t *config, const char *const *properties)
{
    set(config, "bootstrap.servers", setting_required(SETTING_KAFKA_BROKERS));
    set(config, "client.id", g_get_prgname() != NULL ? g_get_prgname() : "sanad");
    set_all(config, tuning);
    set_operators_own(config);
    set_all(config, properties);
    refuse_broken_scram(config);
    rd_kafka_conf_set_log_cb(config, log_from_kafka);
    rd_kafka_conf_set_error_cb(config, stop_if_fatal);
    rd_kafka_conf_set_ssl_cert_verify_cb(config, explain_certificate);
    return config;
}

rd_kafka_conf_t *kafka_config(const char *const *properties)
{
    return complete(rd_kafka_conf_new(), properties);
}

rd_kafka_t *kafka_open(rd_kafka_type_t type, rd_kafka_conf_t *config)
{
    char error[256];
    rd_kafka_t *kafka = rd_kafka_new(type, config, error, sizeof error);
    if (kafka == NULL)
        log_fatal("cannot start a Kafka client", "cause", error);
    return kafka;
}

/* Under TLS 1.3 a broker refuses our certificate after the handshake, which has no code of its own.
 */
static void exit_if_refused(rd_kafka_t *kafka)
{
    rd_kafka_queue_t *events = rd_kafka_queue_get_main(kafka);
    for (rd_kafka_event_t *event; (event = rd_kafka_queue_poll(events, 0)) != NULL;) {
        rd_kafka_resp_err_t error = rd_kafka_event_error(event);
        const char *cause = rd_kafka_event_error_string(event);
        if (error == RD_KAFKA_RESP_ERR__SSL || error == RD_KAFKA_RESP_ERR__AUTHENTICATION ||
            strstr(cause, " alert ") != NULL)
            log_fatal("cannot connect securely to Kafka: see SANAD_KAFKA_CONFIG", "cause", cause);
        rd_kafka_event_destroy(event);
    }
    rd_kafka_queue_destroy(events);
}

const struct rd_kafka_metadata *kafka_cluster(rd_kafka_t *kafka)
{
    const int first_wait_ms = 320, last_wait_ms = 10240; /* 20 seconds in all */
    const struct rd_kafka_metadata *cluster = NULL;
    for (int wait_ms = first_wait_ms;; wait_ms *= 2) {
        rd_kafka_resp_err_t error = rd_kafka_metadata(kafka, true, NULL, &cluster, wait_ms);
        if (error == RD_KAFKA_RESP_ERR_NO_ERROR)
            return cluster;
        exit_if_refused(kafka);
        if (wait_ms == last_wait_ms)
            log_fatal("cannot reach Kafka", "SANAD_KAFKA_BROKERS",
                      setting_text(SETTING_KAFKA_BROKERS), "cause", rd_kafka_err2str(error));
    }
}

rd_kafka_t *kafka_subscribe(enum topic topic, kafka_rebalance_fn *rebalance, void *context)
{
    const char *group = topics[topic].workers != NULL ? topics[topic].workers : g_get_prgname();
    rd_kafka_conf_t *config = rd_kafka_conf_new();
    set(config, "fetch.wait.max.ms", "100");
    /* clang-format off */
    complete(config, (const char *const[]){
        "group.id", group,
        "partition.assignment.strategy", "roundrobin", /* the cooperative one is unsound in 2.0 */
        "session.timeout.ms", "6000",
        "heartbeat.interval.ms", "1000",
        "auto.offset.reset", "earliest",
        "enable.auto.offset.store", "false",
        "auto.commit.interval.ms", "1000",
        "check.crcs", "true",
        "fetch.error.backoff.ms", "100",
        "queued.max.messages.kbytes", "8192", /* for each queue: over a second of work */
        "queued.min.messages", "20000",
        "coordinator.query.interval.ms", "2000", /* a join could wait on a frozen one for minutes */
        NULL});
    /* clang-format on */
    rd_kafka_conf_set_opaque(config, context);
    if (rebalance != NULL)
        rd_kafka_conf_set_rebalance_cb(config, rebalance);
    rd_kafka_t *consumer = kafka_open(RD_KAFKA_CONSUMER, config);
    rd_kafka_poll_set_consumer(consumer);

    rd_kafka_topic_partition_list_t *subscription = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(subscription, topics[topic].name, RD_KAFKA_PARTITION_UA);
    rd_kafka_subscribe(consumer, subscription);
    rd_kafka_topic_partition_list_destroy(subscription);
    return consumer;
}

/* With its coordinator away, librdkafka 2.0 can wait here for long, or crash. The handle is then
 * left to the end of the process, which is about to come. */
void kafka_close_consumer(rd_kafka_t *consumer)
{
    rd_kafka_queue_t *closing = rd_kafka_queue_new(consumer);
    rd_kafka_error_destroy(rd_kafka_consumer_close_queue(consumer, closing));
    int64_t deadline = g_get_monotonic_time() + 5 * SECOND;
    while (!rd_kafka_consumer_closed(consumer)) {
        if (g_get_monotonic_time() > deadline) {
            log_warning("stopped without Kafka's farewell; some commands will be read again");
            _exit(0);
        }
        /* Records that were fetched ahead come here too. Polling only for callbacks would abort. */
        rd_kafka_message_t *unwanted = rd_kafka_consume_queue(closing, 20);
        g_clear_pointer(&unwanted, rd_kafka_message_destroy);
    }
    rd_kafka_queue_destroy(closing);
    rd_kafka_destroy(consumer);
}

static void pass_report_on(G_GNUC_UNUSED rd_kafka_t *kafka, const rd_kafka_message_t *record,
                           void *opaque)
{
    const struct producer *producer = opaque;
    producer->report(producer->context, record->_private, record->err);
}

/* Idempotence stays off: receipts and stable ids already absorb repeats, and in librdkafka 2.0 it
 * can turn a timeout into a fatal error. A broker serves a connection's requests one at a time, so
 * holding records here until the last request is answered costs no time, and batches them. */
struct producer *producer_new(const char *linger_ms, kafka_report_fn *report, void *context)
{
    struct producer *producer = g_new0(struct producer, 1);
    producer->report = report;
    producer->context = context;
    rd_kafka_conf_t *config = kafka_config((const char *const[]){
        "linger.ms", linger_ms, "max.in.flight", "1", "queue.buffering.max.kbytes", "65536",
        "allow.auto.create.topics", "false", NULL});
    rd_kafka_conf_set_opaque(config, producer);
    rd_kafka_conf_set_dr_msg_cb(config, pass_report_on);
    producer->kafka = kafka_open(RD_KAFKA_PRODUCER, config);
    return producer;
}

void producer_use(struct producer *producer, enum topic topic)
{
    const struct topic_info *info = &topics[topic];
    rd_kafka_topic_conf_t *config = rd_kafka_default_topic_conf_dup(producer->kafka);
    rd_kafka_topic_conf_set(config, "acks", "all", NULL, 0);
    rd_kafka_topic_conf_set(config, "message.timeout.ms", info->delivery_timeout_ms, NULL, 0);
    rd_kafka_topic_conf_set(config, "partitioner", "murmur2_random", NULL, 0); /* as Java's */
    producer->topics[topic] = rd_kafka_topic_new(producer->kafka, info->name, config);
    g_assert(producer->topics[topic] != NULL);
}

void producer_free(struct producer *producer)
{
    rd_kafka_purge(producer->kafka, RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
    rd_kafka_flush(producer->kafka, 1000);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        g_clear_pointer(&producer->topics[topic], rd_kafka_topic_destroy);
    rd_kafka_destroy(producer->kafka);
    g_free(producer);
}

rd_kafka_resp_err_t producer_send(struct producer *producer, struct destination to,
                                  const ProtobufCMessage *message, void *token)
{
    g_autofree uint8_t *bytes = g_malloc(protobuf_c_message_get_packed_size(message));
    size_t size = protobuf_c_message_pack(message, bytes);
    bool keyed = to.key != NULL;
    if (rd_kafka_produce(producer->topics[to.topic], keyed ? RD_KAFKA_PARTITION_UA : to.partition,
                         RD_KAFKA_MSG_F_COPY, bytes, size, to.key, keyed ? strlen(to.key) : 0,
                         token) != 0)
        return rd_kafka_last_error();
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}
