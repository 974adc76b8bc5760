#include "ingress/commands/command_producer.h"

#include "kafka/client.h"
#include "service/metrics.h"
#include "service/timer.h"

/* With the largest upload on top, a record stays below LARGEST_RECORD_BYTES. */
enum {
    FULL_RECORD_BYTES = 128 * 1024
};

/* A record that still takes commands. */
struct open_record {
    struct id station_id;
    int32_t station;
    GPtrArray *commands;
    GPtrArray *arenas;
    size_t bytes; /* of the requests that they came in */
};

/* The commands of a produced record, kept until its delivery report. */
struct sent_record {
    size_t count;
    struct identity identities[];
};

struct command_producer {
    struct producer *client;
    rd_kafka_queue_t *reports;
    const struct replies *replies;
    GHashTable *open_records[COMMAND_TOPICS]; /* by station */
    struct timer *linger_timer;
    size_t unsent; /* commands */
    command_producer_report_fn *report;
    void *context;
};

static void on_report(void *pointer, void *token, rd_kafka_resp_err_t error)
{
    struct command_producer *producer = pointer;
    struct sent_record *sent = token;
    bool acknowledged = error == RD_KAFKA_RESP_ERR_NO_ERROR;
    metric_add(acknowledged ? METRIC_records_produced_total : METRIC_records_failed_total, 1);
    for (size_t i = 0; i < sent->count; i++)
        producer->report(producer->context, &sent->identities[i], acknowledged);
    g_free(sent);
}

static void produce(struct command_producer *producer, enum topic topic,
                    const struct open_record *open_record)
{
    Sanad__Commands record = SANAD__COMMANDS__INIT;
    record.station_id = id_field(&open_record->station_id);
    record.station = open_record->station;
    record.n_commands = open_record->commands->len;
    record.commands = (Sanad__Command **)open_record->commands->pdata;

    struct sent_record *sent = g_malloc(sizeof *sent + record.n_commands * sizeof(struct identity));
    sent->count = record.n_commands;
    for (size_t i = 0; i < record.n_commands; i++) {
        const Sanad__Command *command = record.commands[i];
        sent->identities[i] = identity_of(open_record->station, command->key, command->member_id,
                                          command->fingerprint);
    }
    producer->unsent -= record.n_commands;
    struct id_text key = id_text(open_record->station_id);
    rd_kafka_resp_err_t error =
        replies_address(producer->replies, &record)
            ? producer_send(producer->client, (struct destination){.topic = topic, .key = key.text},
                            &record.base, sent)
            : RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN;
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        on_report(producer, sent, error);
}

static void produce_all(void *pointer)
{
    struct command_producer *producer = pointer;
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, producer->open_records[topic]);
        for (void *open_record = NULL; g_hash_table_iter_next(&each, &open_record, NULL);)
            produce(producer, topic, open_record);
        g_hash_table_remove_all(producer->open_records[topic]);
    }
}

static void free_open_record(void *pointer)
{
    struct open_record *open_record = pointer;
    g_ptr_array_unref(open_record->commands);
    g_ptr_array_unref(open_record->arenas);
    g_free(open_record);
}

struct command_producer *command_producer_new(struct wakeup *wakeup, const struct replies *replies,
                                              command_producer_report_fn *report, void *context)
{
    struct command_producer *producer = g_new(struct command_producer, 1);
    *producer = (struct command_producer){.client = producer_new("0", on_report, producer),
                                          .replies = replies,
                                          .linger_timer = timer_new(produce_all, producer),
                                          .report = report,
                                          .context = context};
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++) {
        producer_use(producer->client, topic);
        producer->open_records[topic] =
            g_hash_table_new_full(id_hash, id_matches, free_open_record, NULL);
    }
    producer->reports = rd_kafka_queue_get_main(producer->client->kafka);
    wakeup_watch(wakeup, producer->reports);
    return producer;
}

void command_producer_free(struct command_producer *producer)
{
    wakeup_watch(NULL, producer->reports);
    rd_kafka_queue_destroy(producer->reports);
    producer_free(producer->client);
    timer_free(producer->linger_timer);
    for (size_t topic = 0; topic < COMMAND_TOPICS; topic++)
        g_hash_table_unref(producer->open_records[topic]);
    g_free(producer);
}

void command_producer_add(struct command_producer *producer, const struct command_group *group,
                          int64_t linger)
{
    GHashTable *open_records = producer->open_records[group->topic];
    struct open_record *open_record = g_hash_table_lookup(open_records, &group->station_id);
    if (open_record == NULL) {
        open_record = g_new(struct open_record, 1);
        *open_record =
            (struct open_record){group->station_id, group->station, g_ptr_array_new(),
                                 g_ptr_array_new_with_free_func((GDestroyNotify)arena_unref), 0};
        g_hash_table_add(open_records, open_record);
    }
    producer->unsent += group->count;
    open_record->bytes += group->request_bytes;
    g_ptr_array_add(open_record->arenas, arena_ref(group->arena));
    for (size_t i = 0; i < group->count; i++)
        g_ptr_array_add(open_record->commands, group->commands[i]);

    if (open_record->bytes >= FULL_RECORD_BYTES) {
        produce(producer, group->topic, open_record);
        g_hash_table_remove(open_records, open_record);
    } else if (!timer_is_set(producer->linger_timer)) {
        timer_after(producer->linger_timer, linger);
    }
}

void command_producer_end_linger(struct command_producer *producer, size_t in_flight)
{
    if (producer->unsent > 0 && producer->unsent * 2 >= in_flight)
        timer_after(producer->linger_timer, 0);
}

void command_producer_poll(struct command_producer *producer)
{
    rd_kafka_poll(producer->client->kafka, 0);
}
