#include "ingress/commands/command_producer.h"

#include "kafka/client.h"
#include "service/metrics.h"
#include "service/timer.h"

/* With the largest upload on top, a record stays below LARGEST_RECORD_BYTES. */
enum {
    FULL_RECORD_BYTES = 128 * 1024
};

/* A record being gathered. */
struct crate {
    struct id station_id;
    int32_t station;
    GPtrArray *commands;
    GPtrArray *arenas;
    size_t bytes; /* of the requests that they came in */
};

/* What is remembered of a record until its report. */
struct manifest {
    size_t count;
    struct identity identities[];
};

struct shipping {
    struct producer *producer;
    rd_kafka_queue_t *reports;
    const struct replies *replies;
    GHashTable *crates[COMMAND_TOPICS]; /* by station */
    struct timer *departure;
    size_t gathered; /* commands */
    shipping_report_fn *report;
    void *context;
};

static void on_report(void *pointer, void *token, rd_kafka_resp_err_t error)
{
    struct shipping *shipping = pointer;
    struct manifest *manifest = token;
    bool acknowledged = error == RD_KAFKA_RESP_ERR_NO_ERROR;
    metric_add(acknowledged ? METRIC_records_produced_total : METRIC_records_failed_total, 1);
    for (size_t i = 0; i < manifest->count; i++)
        shipping->report(shipping->context, &manifest->identities[i], acknowledged);
    g_free(manifest);
}

static void ship(struct shipping *shipping, enum topic topic, const struct crate *crate)
{
    Sanad__Commands record = SANAD__COMMANDS__INIT;
    record.station_id = id_field(&crate->station_id);
    record.station = crate->station;
    record.n_commands = crate->commands->len;
    record.commands = (Sanad__Command **)crate->commands->pdata;

    struct manifest *manifest =
        g_malloc(sizeof *manifest + record.n_commands * sizeof(struct identity));
    manifest->count = record.n_commands;
    for (size_t i = 0; i < record.n_commands; i++) {
        const Sanad__Command *command = record.commands[i];
        manifest->identities[i] =
            identity_of(crate->station, command->key, command->member_id, command->fingerprint);
    }
    shipping->gathered -= record.n_commands;
    struct id_text key = id_text(crate->station_id);
    rd_kafka_resp_err_t error =
        replies_address(shipping->replies, &record)
            ? producer_send(shipping->producer,
                            (struct destination){.topic = topic, .key = key.text}, &record.base,
                            manifest)
            : RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN;
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        on_report(shipping, manifest, error);
}

static void ship_all(void *pointer)
{
    struct shipping *shipping = pointer;
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, shipping->crates[topic]);
        for (void *crate = NULL; g_hash_table_iter_next(&each, &crate, NULL);)
            ship(shipping, topic, crate);
        g_hash_table_remove_all(shipping->crates[topic]);
    }
}

static void free_crate(void *pointer)
{
    struct crate *crate = pointer;
    g_ptr_array_unref(crate->commands);
    g_ptr_array_unref(crate->arenas);
    g_free(crate);
}

struct shipping *shipping_new(struct wakeup *wakeup, const struct replies *replies,
                              shipping_report_fn *report, void *context)
{
    struct shipping *shipping = g_new(struct shipping, 1);
    *shipping = (struct shipping){.producer = producer_new("0", on_report, shipping),
                                  .replies = replies,
                                  .departure = timer_new(ship_all, shipping),
                                  .report = report,
                                  .context = context};
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++) {
        producer_use(shipping->producer, topic);
        shipping->crates[topic] = g_hash_table_new_full(id_hash, id_matches, free_crate, NULL);
    }
    shipping->reports = rd_kafka_queue_get_main(shipping->producer->kafka);
    wakeup_watch(wakeup, shipping->reports);
    return shipping;
}

void shipping_free(struct shipping *shipping)
{
    wakeup_watch(NULL, shipping->reports);
    rd_kafka_queue_destroy(shipping->reports);
    producer_free(shipping->producer);
    timer_free(shipping->departure);
    for (size_t topic = 0; topic < COMMAND_TOPICS; topic++)
        g_hash_table_unref(shipping->crates[topic]);
    g_free(shipping);
}

void shipping_add(struct shipping *shipping, const struct consignment *consignment,
                  int64_t gathering)
{
    GHashTable *crates = shipping->crates[consignment->topic];
    struct crate *crate = g_hash_table_lookup(crates, &consignment->station_id);
    if (crate == NULL) {
        crate = g_new(struct crate, 1);
        *crate = (struct crate){consignment->station_id, consignment->station, g_ptr_array_new(),
                                g_ptr_array_new_with_free_func((GDestroyNotify)arena_unref), 0};
        g_hash_table_add(crates, crate);
    }
    shipping->gathered += consignment->count;
    crate->bytes += consignment->request_bytes;
    g_ptr_array_add(crate->arenas, arena_ref(consignment->arena));
    for (size_t i = 0; i < consignment->count; i++)
        g_ptr_array_add(crate->commands, consignment->commands[i]);

    if (crate->bytes >= FULL_RECORD_BYTES) {
        ship(shipping, consignment->topic, crate);
        g_hash_table_remove(crates, crate);
    } else if (!timer_is_set(shipping->departure)) {
        timer_after(shipping->departure, gathering);
    }
}

void shipping_hurry(struct shipping *shipping, size_t commands_out)
{
    if (shipping->gathered > 0 && shipping->gathered * 2 >= commands_out)
        timer_after(shipping->departure, 0);
}

void shipping_poll(struct shipping *shipping)
{
    rd_kafka_poll(shipping->producer->kafka, 0);
}
