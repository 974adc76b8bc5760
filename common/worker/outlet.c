#include "worker/outlet.h"

#include "base/log.h"
#include "kafka/client.h"
#include "service/metrics.h"
#include "worker/reply.h"

/* This keeps a record below LARGEST_RECORD_BYTES. */
enum {
    LONGEST_LETTER = 4000000
};

struct outlet {
    const char *source;
    struct producer *producer;
    GQueue unburied; /* records whose dead letter has to be sent, or sent again */
};

static void on_report(void *pointer, void *token, rd_kafka_resp_err_t error)
{
    struct outlet *outlet = pointer;
    struct record *record = token;
    if (record != NULL && error != RD_KAFKA_RESP_ERR_NO_ERROR) {
        g_queue_push_tail(&outlet->unburied, record);
    } else if (record != NULL) {
        metric_add(METRIC_dead_letters_total, 1);
        record->unfinished--;
        record_unref(record);
    }
}

struct outlet *outlet_new(enum topic source)
{
    struct outlet *outlet = g_new0(struct outlet, 1);
    outlet->source = topics[source].name;
    outlet->producer = producer_new("0", on_report, outlet);
    producer_use(outlet->producer, TOPIC_REPLIES);
    producer_use(outlet->producer, TOPIC_DEAD_LETTERS);
    return outlet;
}

void outlet_free(struct outlet *outlet)
{
    rd_kafka_flush(outlet->producer->kafka, 2000);
    producer_free(outlet->producer);
    g_queue_clear_full(&outlet->unburied, (GDestroyNotify)record_unref);
    g_free(outlet);
}

struct addressed_reply {
    struct reply_address to;
    Sanad__Reply *reply;
};

static void send_replies(struct outlet *outlet, struct reply_address to, const GPtrArray *replies)
{
    Sanad__Replies record = SANAD__REPLIES__INIT;
    record.sender = to.sender;
    for (size_t sent = 0; sent < replies->len; sent += record.n_replies) {
        record.replies = (Sanad__Reply **)replies->pdata + sent;
        record.n_replies = replies_in_record(record.replies, replies->len - sent);
        int32_t partition = to.partition >= 0 ? to.partition : RD_KAFKA_PARTITION_UA;
        producer_send(outlet->producer, (struct destination){TOPIC_REPLIES, NULL, partition},
                      &record.base, NULL);
    }
}

/* Each ingress gets its own together, in their order. This empties `unsent`. */
static void send_by_address(struct outlet *outlet, GArray *unsent)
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
        send_replies(outlet, to, replies);
    }
}

void outlet_reply(struct outlet *outlet, const struct batch *batch)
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
    send_by_address(outlet, unsent);
}

void outlet_reply_to_copies(struct outlet *outlet, const struct batch *batch)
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
    send_by_address(outlet, unsent);
}

void outlet_bury(struct outlet *outlet, struct record *record)
{
    g_autofree char *place = g_strdup_printf("%s/%d/%" G_GINT64_FORMAT, outlet->source,
                                             record->partition, record->offset);
    log_error("a record goes to the dead letters", "record", place, "cause", record->broken);
    if (record->value.data == NULL)
        record->value = arena_pack(record->arena, &record->commands->base);
    record->unfinished++;
    arena_ref(record->arena);
    g_queue_push_tail(&outlet->unburied, record);
}

static bool send_dead_letter(struct outlet *outlet, struct record *record)
{
    Sanad__DeadLetter letter = SANAD__DEAD_LETTER__INIT;
    letter.reason = (char *)record->broken;
    letter.topic = (char *)outlet->source;
    letter.partition = record->partition;
    letter.offset = record->offset;
    letter.value =
        (ProtobufCBinaryData){MIN(record->value.len, LONGEST_LETTER), record->value.data};
    struct destination to = {.topic = TOPIC_DEAD_LETTERS, .key = outlet->source};
    return producer_send(outlet->producer, to, &letter.base, record) == RD_KAFKA_RESP_ERR_NO_ERROR;
}

void outlet_poll(struct outlet *outlet)
{
    rd_kafka_poll(outlet->producer->kafka, 0);
    while (outlet->unburied.length > 0 && send_dead_letter(outlet, outlet->unburied.head->data))
        g_queue_pop_head(&outlet->unburied);
}
