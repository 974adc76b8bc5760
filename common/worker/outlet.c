#include "worker/outlet.h"

#include "base/log.h"
#include "kafka/client.h"
#include "service/metrics.h"
#include "worker/reply.h"

/* These keep a record below LARGEST_RECORD_BYTES. */
enum {
    MOST_REPLIES = 1024,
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

static const Sanad__Commands *envelope_of(const struct task *task)
{
    return ((const struct queued_task *)task)->record->commands;
}

/* Sends one record to the ingress of the first task, and leaves only the tasks not in it. */
static void reply_to_first(struct outlet *outlet, struct arena *arena, GPtrArray *tasks)
{
    const Sanad__Commands *first = envelope_of(tasks->pdata[0]);
    Sanad__Replies replies = SANAD__REPLIES__INIT;
    replies.sender = first->sender;
    replies.replies = ARENA_ARRAY(arena, Sanad__Reply *, MIN(tasks->len, MOST_REPLIES));
    int left = 0;
    for (unsigned i = 0; i < tasks->len; i++) {
        const Sanad__Commands *envelope = envelope_of(tasks->pdata[i]);
        if (envelope->sender == first->sender &&
            envelope->reply_partition == first->reply_partition && replies.n_replies < MOST_REPLIES)
            replies.replies[replies.n_replies++] = reply_of(arena, tasks->pdata[i]);
        else
            tasks->pdata[left++] = tasks->pdata[i];
    }
    g_ptr_array_set_size(tasks, left);
    int32_t partition = first->has_reply_partition ? first->reply_partition : RD_KAFKA_PARTITION_UA;
    producer_send(outlet->producer, (struct destination){TOPIC_REPLIES, NULL, partition},
                  &replies.base, NULL);
}

void outlet_reply(struct outlet *outlet, const struct batch *batch)
{
    g_autoptr(GPtrArray) untold = g_ptr_array_sized_new((unsigned)batch->count);
    for (size_t i = 0; i < batch->count; i++)
        if (batch->tasks[i]->outcome.status != 0)
            g_ptr_array_add(untold, batch->tasks[i]);
    while (untold->len > 0)
        reply_to_first(outlet, batch->arena, untold);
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
