#include "ingress/commands/replies.h"

#include "base/arena.h"
#include "base/digest.h"
#include "base/log.h"
#include "base/times.h"
#include "kafka/client.h"

#include <stdatomic.h>

enum {
    ASKING_TIMEOUT_MS = 1000
};

struct replies {
    rd_kafka_t *consumer;
    rd_kafka_topic_t *topic;
    rd_kafka_queue_t *queue;
    struct wakeup *wakeup;
    uint64_t sender;
    GThread *finder; /* asking Kafka blocks, and reads must work meanwhile */
    atomic_int partition;
    atomic_bool closing;
};

/* Not by query_watermark_offsets, which ignores its timeout while the leader is frozen. */
static rd_kafka_resp_err_t ask_for_end(const struct replies *replies, int32_t partition,
                                       int64_t *end)
{
    rd_kafka_topic_partition_list_t *question = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_t *answer =
        rd_kafka_topic_partition_list_add(question, topics[TOPIC_REPLIES].name, partition);
    answer->offset = RD_KAFKA_OFFSET_END;
    rd_kafka_resp_err_t error =
        rd_kafka_offsets_for_times(replies->consumer, question, ASKING_TIMEOUT_MS);
    if (error == RD_KAFKA_RESP_ERR_NO_ERROR)
        error = answer->err;
    *end = answer->offset;
    rd_kafka_topic_partition_list_destroy(question);
    return error;
}

static rd_kafka_resp_err_t start_reading(struct replies *replies)
{
    const struct rd_kafka_metadata *metadata = NULL;
    rd_kafka_resp_err_t error =
        rd_kafka_metadata(replies->consumer, false, replies->topic, &metadata, ASKING_TIMEOUT_MS);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        return error;
    int count = metadata->topic_cnt == 1 ? metadata->topics[0].partition_cnt : 0;
    rd_kafka_metadata_destroy(metadata);
    if (count == 0)
        return RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;

    int32_t partition = (int32_t)(replies->sender % (unsigned)count);
    int64_t end = 0;
    error = ask_for_end(replies, partition, &end);
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        return error;
    if (rd_kafka_consume_start_queue(replies->topic, partition, end, replies->queue) != 0)
        return rd_kafka_last_error();
    replies->partition = partition;
    wakeup_signal(replies->wakeup);
    return RD_KAFKA_RESP_ERR_NO_ERROR;
}

static void *find_partition(void *pointer)
{
    struct replies *replies = pointer;
    for (rd_kafka_resp_err_t error; !replies->closing && (error = start_reading(replies)) != 0;) {
        log_warning("cannot read sanad.replies yet", "cause", rd_kafka_err2str(error));
        g_usleep(500 * MILLISECOND);
    }
    return NULL;
}

struct replies *replies_new(struct wakeup *wakeup)
{
    struct replies *replies = g_new0(struct replies, 1);
    /* clang-format off */
    replies->consumer = kafka_open(RD_KAFKA_CONSUMER, kafka_config((const char *const[]){
        "auto.commit.enable", "false",
        "auto.offset.reset", "latest",
        "check.crcs", "true",
        "fetch.error.backoff.ms", "100",
        "queued.max.messages.kbytes", "16384",
        NULL}));
    /* clang-format on */
    replies->topic = rd_kafka_topic_new(replies->consumer, topics[TOPIC_REPLIES].name, NULL);
    replies->queue = rd_kafka_queue_new(replies->consumer);
    replies->wakeup = wakeup;
    wakeup_watch(wakeup, replies->queue);
    random_bytes(&replies->sender, sizeof replies->sender);
    replies->partition = -1;
    replies->finder = g_thread_new("replies", find_partition, replies);
    return replies;
}

void replies_free(struct replies *replies)
{
    replies->closing = true;
    g_thread_join(replies->finder);
    if (replies->partition >= 0)
        rd_kafka_consume_stop(replies->topic, replies->partition);
    wakeup_watch(NULL, replies->queue);
    rd_kafka_queue_destroy(replies->queue);
    rd_kafka_topic_destroy(replies->topic);
    rd_kafka_destroy(replies->consumer);
    g_free(replies);
}

bool replies_address(const struct replies *replies, Sanad__Commands *commands)
{
    commands->has_sender = commands->has_reply_partition = true;
    commands->sender = replies->sender;
    commands->reply_partition = replies->partition;
    return commands->reply_partition >= 0;
}

void replies_poll(struct replies *replies,
                  void (*take)(void *context, const Sanad__Replies *record), void *context)
{
    rd_kafka_poll(replies->consumer, 0);
    for (rd_kafka_message_t *message;
         (message = rd_kafka_consume_queue(replies->queue, 0)) != NULL;) {
        g_autoptr(Arena) arena = arena_new(3 * message->len);
        const Sanad__Replies *record =
            message->err != RD_KAFKA_RESP_ERR_NO_ERROR
                ? NULL
                : arena_unpack(arena, &sanad__replies__descriptor,
                               (ProtobufCBinaryData){message->len, message->payload});
        rd_kafka_message_destroy(message);
        if (record != NULL && (record->sender == replies->sender || record->forget))
            take(context, record);
    }
}
