/* More partitions move most stations to another one, where their new commands could overtake those
 * that are still queued. So they are added only while nothing is queued, or can be. */
#include "base/log.h"
#include "base/times.h"
#include "cli.sql.h"
#include "cli/admin.h"
#include "cli/cli.h"
#include "kafka/observer.h"

enum {
    MOST_PARTITIONS = 1024
};

/* The ingress and sanad-payment keep a connection to PostgreSQL even when idle, which shows whether
 * they are running. */
static void require_stopped_producers(void)
{
    g_autoptr(Db) db = open_database("jit=off");
    size_t place = db_queue(db, SQL_COUNT_CONNECTIONS, NULL, 0);
    exchange_or_exit(db);
    for (int row = 0; row < PQntuples(db_result(db, place)); row++) {
        const char *program = db_text(db_result(db, place), row, 0);
        if (g_str_equal(program, "sanad-ingress") || g_str_equal(program, "sanad-payment"))
            log_fatal("a program that writes commands is still running", "program", program);
    }
}

static void require_empty_queue(enum topic topic)
{
    struct observer *queue = observer_new(topic, topics[topic].workers, 20 * SECOND);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) spans = observer_unfinished(queue, NULL, &error);
    observer_free(queue);
    if (spans == NULL)
        log_fatal("cannot read from Kafka", "cause", error->message);
    for (unsigned i = 0; i < spans->len; i++)
        if (g_array_index(spans, struct span, i).first < g_array_index(spans, struct span, i).end)
            log_fatal("commands are still queued: let the workers finish them", "topic",
                      topics[topic].name);
}

/* A topic that has as many already is left alone, so that a run that broke off can be repeated. */
static void grow_topics(const struct admin *admin, int wanted, bool dry_run)
{
    rd_kafka_NewPartitions_t *growth[TOPIC_COUNT];
    size_t count = 0;
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (admin_partitions(admin, topic) < wanted)
            growth[count++] =
                rd_kafka_NewPartitions_new(topics[topic].name, (size_t)wanted, NULL, 0);
    if (count == 0) {
        puts("Every topic has that many partitions already.");
        return;
    }
    rd_kafka_AdminOptions_set_validate_only(admin->options, dry_run, NULL, 0);
    rd_kafka_CreatePartitions(admin->kafka, growth, count, admin->options, admin->answers);
    admin_await(admin, rd_kafka_CreatePartitions_result_topics,
                dry_run ? "Would add partitions to" : "Added partitions to");
    rd_kafka_NewPartitions_destroy_array(growth, count);
}

int run_partitions(const struct options *options)
{
    int64_t wanted = 0;
    if (!g_ascii_string_to_signed(options->operand, 10, 1, MOST_PARTITIONS, &wanted, NULL))
        log_fatal("a topic may have from 1 to 1024 partitions", "COUNT", options->operand);
    struct admin admin = admin_open(RD_KAFKA_ADMIN_OP_CREATEPARTITIONS);
    require_stopped_producers();
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++)
        require_empty_queue(topic);
    grow_topics(&admin, (int)wanted, options->dry_run);
    admin_close(&admin);
    return 0;
}
