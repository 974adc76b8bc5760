#include "relay/inbox.h"

#include "base/arena.h"
#include "base/fields.h"
#include "base/log.h"
#include "commands.pb-c.h"
#include "kafka/client.h"
#include "relay/poller.h"

enum {
    LARGEST_BATCH = 2000,
    LARGEST_RECORD = 64 * 1024
};

struct inbox {
    struct poller poller;
    const struct inbox_kind *kind;
    rd_kafka_t *consumer;
    struct producer *dead_letters; /* made when first needed */
    /* A batch is kept until it has been written. */
    struct db_rows rows;
    GPtrArray *letters;
    rd_kafka_topic_partition_list_t *offsets;
};

static void on_report(void *inbox, G_GNUC_UNUSED void *token, rd_kafka_resp_err_t error)
{
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        poller_fail(&((struct inbox *)inbox)->poller, rd_kafka_err2str(error));
}

static bool send_letters(struct inbox *inbox)
{
    if (inbox->letters->len == 0)
        return true;
    if (inbox->dead_letters == NULL) {
        inbox->dead_letters = producer_new("5", on_report, inbox);
        producer_use(inbox->dead_letters, TOPIC_DEAD_LETTERS);
    }
    struct destination to = {.topic = TOPIC_DEAD_LETTERS, .key = topics[inbox->kind->topic].name};
    for (unsigned i = 0; i < inbox->letters->len; i++)
        on_report(inbox, NULL,
                  producer_send(inbox->dead_letters, to, inbox->letters->pdata[i], NULL));
    rd_kafka_flush(inbox->dead_letters->kafka, -1); /* each record has its own timeout */
    if (!inbox->poller.failed)
        g_ptr_array_set_size(inbox->letters, 0);
    return !inbox->poller.failed;
}

static void free_letter(void *pointer)
{
    Sanad__DeadLetter *letter = pointer;
    g_free(letter->reason);
    g_free(letter->value.data);
    g_free(letter);
}

static void add_dead_letter(struct inbox *inbox, const rd_kafka_message_t *message,
                            const char *reason)
{
    Sanad__DeadLetter letter = SANAD__DEAD_LETTER__INIT;
    letter.reason = g_strdup(reason);
    letter.topic = (char *)topics[inbox->kind->topic].name;
    letter.partition = message->partition;
    letter.offset = message->offset;
    letter.value.len = MIN(message->len, LARGEST_RECORD);
    letter.value.data = g_memdup2(message->payload, letter.value.len);
    log_warning("a record goes to the dead letters", "topic", letter.topic, "cause", reason);
    g_ptr_array_add(inbox->letters, g_memdup2(&letter, sizeof letter));
}

static bool texts_are_valid(const ProtobufCMessage *record)
{
    for (unsigned i = 0; i < record->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &record->descriptor->fields[i];
        if (field->type == PROTOBUF_C_TYPE_STRING && field_is_present(record, field) &&
            !g_utf8_validate(FIELD_VALUE(char *, record, field), -1, NULL))
            return false;
    }
    return true;
}

static const char *take_record(struct inbox *inbox, struct arena *arena, ProtobufCBinaryData bytes)
{
    if (bytes.len > LARGEST_RECORD)
        return "it is too large";
    const ProtobufCMessage *record = arena_unpack(arena, inbox->kind->type, bytes);
    if (record == NULL || !texts_are_valid(record))
        return "it cannot be decoded";
    return inbox->kind->take(record, &inbox->rows);
}

static void take_message(struct inbox *inbox, struct arena *arena,
                         const rd_kafka_message_t *message)
{
    if (message->err == RD_KAFKA_RESP_ERR__FATAL)
        log_fatal("the Kafka client cannot go on", "cause", rd_kafka_message_errstr(message));
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) {
        log_warning("Kafka", "cause", rd_kafka_message_errstr(message));
        return;
    }
    const char *fault =
        take_record(inbox, arena, (ProtobufCBinaryData){message->len, message->payload});
    if (fault != NULL)
        add_dead_letter(inbox, message, fault);

    const char *topic = topics[inbox->kind->topic].name;
    rd_kafka_topic_partition_t *next =
        rd_kafka_topic_partition_list_find(inbox->offsets, topic, message->partition);
    if (next == NULL)
        next = rd_kafka_topic_partition_list_add(inbox->offsets, topic, message->partition);
    next->offset = message->offset + 1;
}

/* Returns whether there may be more. */
static bool read_batch(struct inbox *inbox)
{
    g_autoptr(Arena) arena = arena_new(4096);
    int count = 0;
    for (rd_kafka_message_t *message;
         count < LARGEST_BATCH && (message = rd_kafka_consumer_poll(inbox->consumer, 0)) != NULL;
         count++) {
        take_message(inbox, arena, message);
        rd_kafka_message_destroy(message);
    }
    return count == LARGEST_BATCH;
}

static bool work_round(void *pointer, struct db *db)
{
    struct inbox *inbox = pointer;
    bool more_is_due = inbox->offsets->cnt > 0 || read_batch(inbox);
    if (!send_letters(inbox))
        return false;
    db_queue_rows(db, inbox->kind->sql, &inbox->rows);
    if (inbox->rows.count > 0 && !poller_exchange(&inbox->poller, db))
        return false;
    db_rows_clear(&inbox->rows);
    if (inbox->offsets->cnt > 0) /* an offset that is not stored only means a harmless repeat */
        rd_kafka_offsets_store(inbox->consumer, inbox->offsets);
    while (inbox->offsets->cnt > 0)
        rd_kafka_topic_partition_list_del_by_idx(inbox->offsets, 0);
    return more_is_due;
}

struct inbox *inbox_new(const struct inbox_kind *kind)
{
    struct inbox *inbox = g_new(struct inbox, 1);
    *inbox = (struct inbox){.poller = {.context = inbox, .work = work_round},
                            .kind = kind,
                            .consumer = kafka_subscribe(kind->topic, NULL, NULL),
                            .letters = g_ptr_array_new_with_free_func(free_letter),
                            .offsets = rd_kafka_topic_partition_list_new(0)};
    poller_start(&inbox->poller);
    return inbox;
}

void inbox_free(struct inbox *inbox)
{
    poller_stop(&inbox->poller);
    kafka_close_consumer(inbox->consumer);
    g_clear_pointer(&inbox->dead_letters, producer_free);
    db_rows_clear(&inbox->rows);
    g_ptr_array_unref(inbox->letters);
    rd_kafka_topic_partition_list_destroy(inbox->offsets);
    g_free(inbox);
}
