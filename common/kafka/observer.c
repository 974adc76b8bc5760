#include "kafka/observer.h"

#include "base/times.h"
#include "kafka/client.h"

typedef rd_kafka_topic_partition_list_t Offsets;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Offsets, rd_kafka_topic_partition_list_destroy)

struct observer {
    GString *metadata;
    rd_kafka_t *kafka;
    rd_kafka_topic_t *topic;
    int patience_ms;
    bool answered;
    char *last_error; /* what a broker's connection last met */

    bool fetching;
    struct span unread;
    rd_kafka_message_t *message;
    struct topic_record record;
};

static void note_error(G_GNUC_UNUSED rd_kafka_t *kafka, int code, const char *reason, void *pointer)
{
    struct observer *observer = pointer;
    if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
        return;
    g_free(observer->last_error);
    observer->last_error = g_strdup(reason);
}

static struct observer *open_observer(enum topic topic, const char *group, int64_t timeout,
                                      const char *prefetch_kib)
{
    struct observer *observer = g_new0(struct observer, 1);
    /* clang-format off */
    rd_kafka_conf_t *config = kafka_config((const char *const[]){
        "log_level", "2",
        "enable.auto.commit", "false",
        "enable.auto.offset.store", "false",
        "enable.partition.eof", "true",
        "auto.offset.reset", "error", /* never skip what retention took meanwhile */
        "allow.auto.create.topics", "false",
        "check.crcs", "true",
        "fetch.wait.max.ms", "10",
        "queued.max.messages.kbytes", prefetch_kib,
        group != NULL ? "group.id" : NULL, group,
        NULL});
    /* clang-format on */
    rd_kafka_conf_set_opaque(config, observer);
    rd_kafka_conf_set_error_cb(config, note_error);
    observer->kafka = kafka_open(RD_KAFKA_CONSUMER, config);
    observer->topic = rd_kafka_topic_new(observer->kafka, topics[topic].name, NULL);
    observer->patience_ms = (int)(timeout / MILLISECOND);
    observer->metadata = g_string_new(NULL);
    return observer;
}

struct observer *observer_new(enum topic topic, const char *group, int64_t timeout)
{
    return open_observer(topic, group, timeout, "65536");
}

struct observer *observer_new_small(enum topic topic, int64_t timeout)
{
    return open_observer(topic, NULL, timeout, "8192");
}

void observer_free(struct observer *observer)
{
    observer_stop(observer);
    rd_kafka_topic_destroy(observer->topic);
    rd_kafka_destroy_flags(observer->kafka, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    g_free(observer->last_error);
    g_string_free(observer->metadata, TRUE);
    g_free(observer);
}

/* A call that times out does not say why, but the connection's last error does. */
static bool succeeded(struct observer *observer, rd_kafka_resp_err_t code, GError **error)
{
    rd_kafka_poll(observer->kafka, 0);
    if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
        g_clear_pointer(&observer->last_error, g_free);
        return true;
    }
    bool from_broker = code > RD_KAFKA_RESP_ERR__END;
    g_set_error(error, g_quark_from_static_string("kafka"), code, "%s: %s",
                rd_kafka_topic_name(observer->topic),
                from_broker || observer->last_error == NULL ? rd_kafka_err2str(code)
                                                            : observer->last_error);
    return false;
}

static bool count_partitions(struct observer *observer, int *count, GError **error)
{
    const struct rd_kafka_metadata *metadata = NULL;
    rd_kafka_resp_err_t code = rd_kafka_metadata(observer->kafka, false, observer->topic, &metadata,
                                                 observer->patience_ms);
    observer->answered = code == RD_KAFKA_RESP_ERR_NO_ERROR;
    if (observer->answered) {
        code = metadata->topics[0].err;
        *count = metadata->topics[0].partition_cnt;
        rd_kafka_metadata_destroy(metadata);
    }
    return succeeded(observer, code, error);
}

typedef rd_kafka_resp_err_t offsets_fn(rd_kafka_t *kafka, Offsets *offsets, int timeout_ms);

static bool leader_is_moving(rd_kafka_resp_err_t code)
{
    return code == RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION ||
           code == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE ||
           code == RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE;
}

/* Asks about every partition at once. `query` is the offset or time that goes with the question. */
static Offsets *ask_offsets(struct observer *observer, offsets_fn *ask, int partitions,
                            int64_t query, GError **error)
{
    const char *topic = rd_kafka_topic_name(observer->topic);
    int64_t deadline = g_get_monotonic_time() + observer->patience_ms * MILLISECOND;
    for (;; g_usleep(100 * MILLISECOND)) {
        g_autoptr(Offsets) offsets = rd_kafka_topic_partition_list_new(partitions);
        for (int partition = 0; partition < partitions; partition++)
            rd_kafka_topic_partition_list_add(offsets, topic, partition)->offset = query;
        rd_kafka_resp_err_t code = ask(observer->kafka, offsets, observer->patience_ms);
        for (int i = 0; i < offsets->cnt && code == RD_KAFKA_RESP_ERR_NO_ERROR; i++)
            code = offsets->elems[i].err;
        if (!leader_is_moving(code) || g_get_monotonic_time() > deadline)
            return succeeded(observer, code, error) ? g_steal_pointer(&offsets) : NULL;
    }
}

/* To Kafka, the times -2 and -1 mean a partition's first offset and its end. */
GArray *observer_spans(struct observer *observer, GError **error)
{
    int count = 0;
    if (!count_partitions(observer, &count, error))
        return NULL;
    g_autoptr(Offsets) firsts =
        ask_offsets(observer, rd_kafka_offsets_for_times, count, RD_KAFKA_OFFSET_BEGINNING, error);
    if (firsts == NULL)
        return NULL;
    g_autoptr(Offsets) ends =
        ask_offsets(observer, rd_kafka_offsets_for_times, count, RD_KAFKA_OFFSET_END, error);
    if (ends == NULL)
        return NULL;
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(struct span));
    for (int i = 0; i < count; i++)
        g_array_append_vals(spans,
                            &(struct span){i, firsts->elems[i].offset, ends->elems[i].offset}, 1);
    return spans;
}

/* Where nothing was committed the offset is negative, and the group would start at the first. */
GArray *observer_unfinished(struct observer *observer, bool *any_committed, GError **error)
{
    g_string_truncate(observer->metadata, 0);
    g_autoptr(GArray) spans = observer_spans(observer, error);
    if (spans == NULL)
        return NULL;
    g_autoptr(Offsets) committed =
        ask_offsets(observer, rd_kafka_committed, (int)spans->len, RD_KAFKA_OFFSET_INVALID, error);
    if (committed == NULL)
        return NULL;
    for (unsigned i = 0; i < spans->len; i++) {
        struct span *span = &g_array_index(spans, struct span, i);
        span->first = CLAMP(committed->elems[i].offset, span->first, span->end);
        if (any_committed != NULL && committed->elems[i].offset >= 0)
            *any_committed = true;
        g_string_append_len(observer->metadata, committed->elems[i].metadata,
                            (gssize)committed->elems[i].metadata_size);
        g_string_append_c(observer->metadata, ' ');
    }
    return g_steal_pointer(&spans);
}

const char *observer_metadata(const struct observer *observer)
{
    return observer->metadata->str;
}

bool observer_was_answered(const struct observer *observer)
{
    return observer->answered;
}

void observer_start(struct observer *observer, struct span span)
{
    observer_stop(observer);
    observer->unread = span;
    observer->fetching = span.first < span.end &&
                         rd_kafka_consume_start(observer->topic, span.partition, span.first) == 0;
}

const struct topic_record *observer_next(struct observer *observer, GError **error)
{
    struct span *unread = &observer->unread;
    g_clear_pointer(&observer->message, rd_kafka_message_destroy);
    if (unread->first >= unread->end)
        return NULL;
    const rd_kafka_message_t *message = observer->message =
        rd_kafka_consume(observer->topic, unread->partition, observer->patience_ms);
    if (message == NULL) {
        succeeded(observer, RD_KAFKA_RESP_ERR__TIMED_OUT, error);
        return NULL;
    }
    rd_kafka_resp_err_t code = message->err;
    /* A new leader may for a moment put the end before records that were acknowledged. */
    if (code == RD_KAFKA_RESP_ERR__PARTITION_EOF && message->offset < unread->end)
        return observer_next(observer, error);
    /* A span's last offsets need not be records: a transaction's marker takes one too. */
    if (code == RD_KAFKA_RESP_ERR__PARTITION_EOF || !succeeded(observer, code, error) ||
        message->offset >= unread->end)
        return NULL;
    unread->first = message->offset + 1;
    observer->record = (struct topic_record){
        .partition = message->partition,
        .offset = message->offset,
        .timestamp = rd_kafka_message_timestamp(message, NULL) * MILLISECOND,
        .key = {message->key_len, message->key},
        .value = {message->len, message->payload},
    };
    return &observer->record;
}

void observer_stop(struct observer *observer)
{
    g_clear_pointer(&observer->message, rd_kafka_message_destroy);
    if (observer->fetching)
        rd_kafka_consume_stop(observer->topic, observer->unread.partition);
    observer->fetching = false;
    observer->unread = (struct span){0};
}
