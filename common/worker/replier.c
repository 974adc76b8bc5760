#include "worker/replier.h"

#include "base/log.h"
#include "kafka/client.h"
#include "service/metrics.h"
#include "worker/reply.h"

/* This keeps a record below LARGEST_RECORD_BYTES. */
enum {
    LONGEST_LETTER = 4000000
};

struct replier {
    const char *source;
    struct producer *producer;
    GQueue unsent_dead_letters; /* records whose dead letter has to be sent, or sent again */
};

static void on_report(void *pointer, void *token, rd_kafka_resp_err_t error)
{
    struct replier *replier = pointer;
    struct record *record = token;
    if (record != NULL && error != RD_KAFKA_RESP_ERR_NO_ERROR) {
        g_queue_push_tail(&replier->unsent_dead_letters, record);
    } else if (record != NULL) {
        metric_add(METRIC_dead_letters_total, 1);
        record->unfinished--;
        record_unref(record);
    }
}

struct replier *replier_new(enum topic source)
{
    struct replier *replier = g_new0(struct replier, 1);
    replier->source = topics[source].name;
    replier->producer = producer_new("0", on_report, replier);
    producer_use(replier->producer, TOPIC_REPLIES);
    producer_use(replier->producer, TOPIC_DEAD_LETTERS);
    return replier;
}

void replier_free(struct replier *replier)
{
    rd_kafka_flush(replier->producer->kafka, 2000);
    producer_free(replier->producer);
    g_queue_clear_full(&replier->unsent_dead_letters, (GDestroyNotify)record_unref);
    g_free(replier);
}

struct addressed_reply {
    struct reply_address to;
    Sanad__Reply *reply;
};

static void send_replies(struct replier *replier, struct reply_address to, const GPtrArray *replies)
{
    Sanad__Replies record = SANAD__REPLIES__INIT;
    record.sender = to.sender;
    for (size_t sent = 0; sent < replies->len; sent += record.n_replies) {
        record.replies = (Sanad__Reply **)replies->pdata + sent;
        record.n_replies = replies_in_record(record.replies, replies->len - sent);
        int32_t partition = to.partition >= 0 ? to.partition : RD_KAFKA_PARTITION_UA;
        producer_send(replier->producer, (struct destination){TOPIC_REPLIES, NULL, partition},
                      &record.base, NULL);
    }
}

/* Each ingress gets its own together, in their order. This empties `unsent`. */
static void send_by_address(struct replier *replier, GArray *unsent)
{
    struct addressed_reply *each = (struct addressed_reply *)unsent->data;
    while (unsent->len > 0) {
        g_autoptr(GPtrArray) replies = g_ptr_array_sized_new(unsent->len);
        struct reply_address to = each[0].to;
        unsigned left = 0;
        for (unsigned i = 0; i < unsent->len; i++)
            if (reply_addresses_equal(&each[i].to, &to))
                g_ptr_array_add(replies, each[i].reply);
            else
                each[left++] = each[i];
        g_array_set_size(unsent, left);
        send_replies(replier, to, replies);
    }
}

void replier_reply(struct replier *replier, const struct batch *batch)
{
    g_autoptr(GArray) unsent =
        g_array_sized_new(FALSE, FALSE, sizeof(struct addressed_reply), (unsigned)batch->count);
    for (size_t i = 0; i < batch->count; i++) {
        const struct queued_task *queued = (const struct queued_task *)batch->tasks[i];
        if (queued->task.outcome.status == 0)
            continue;
        struct addressed_reply reply = {record_reply_address(queued->record),
                                        reply_of(batch->arena, &queued->task)};
        g_array_append_val(unsent, reply);
    }
    send_by_address(replier, unsent);
}

void replier_reply_to_copies(struct replier *replier, const struct batch *batch)
{
    g_autoptr(GArray) unsent = g_array_new(FALSE, FALSE, sizeof(struct addressed_reply));
    for (size_t i = 0; i < batch->count; i++) {
        const struct queued_task *queued = (const struct queued_task *)batch->tasks[i];
        if (queued->task.outcome.status == 0 || queued->copies == NULL)
            continue;
        struct task replay = queued->task;
        replay.outcome.replayed = replay.outcome.stored;
        struct addressed_reply reply = {.reply = reply_of(batch->arena, &replay)};
        for (const struct reply_address *to = queued->copies; to != NULL; to = to->next) {
            reply.to = *to;
            g_array_append_val(unsent, reply);
        }
    }
    send_by_address(replier, unsent);
}

void replier_add_dead_letter(struct replier *replier, struct record *record)
{
    g_autofree char *place = g_strdup_printf("%s/%d/%" G_GINT64_FORMAT, replier->source,
                                             record->partition, record->offset);
    log_error("a record goes to the dead letters", "record", place, "cause", record->broken);
    if (record->value.data == NULL)
        record->value = arena_pack(record->arena, &record->commands->base);
    record->unfinished++;
    arena_ref(record->arena);
    g_queue_push_tail(&replier->unsent_dead_letters, record);
}

static bool send_dead_letter(struct replier *replier, struct record *record)
{
    Sanad__DeadLetter letter = SANAD__DEAD_LETTER__INIT;
    letter.reason = (char *)record->broken;
    letter.topic = (char *)replier->source;
    letter.partition = record->partition;
    letter.offset = record->offset;
    letter.value =
        (ProtobufCBinaryData){MIN(record->value.len, LONGEST_LETTER), record->value.data};
    struct destination to = {.topic = TOPIC_DEAD_LETTERS, .key = replier->source};
    return producer_send(replier->producer, to, &letter.base, record) == RD_KAFKA_RESP_ERR_NO_ERROR;
}

void replier_poll(struct replier *replier)
{
    rd_kafka_poll(replier->producer->kafka, 0);
    while (replier->unsent_dead_letters.length > 0 &&
           send_dead_letter(replier, replier->unsent_dead_letters.head->data))
        g_queue_pop_head(&replier->unsent_dead_letters);
}
