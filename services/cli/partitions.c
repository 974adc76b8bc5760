/* More partitions move most stations to another one, where their new commands could overtake those
 * that are still queued. So they are added only while nothing is. */
#include "base/log.h"
#include "cli/cli.h"
#include "cli/topic_reader.h"
#include "kafka/client.h"
#include "vitals/survey.h"

enum {
    TIMEOUT_MS = 20000,
    MOST_PARTITIONS = 1024
};

static void require_empty_queues(void)
{
    g_autoptr(Db) db = open_database(SURVEY_DB_SETTINGS);
    g_autoptr(Survey) survey = survey_new();
    struct vitals vitals = survey_take(survey, db);
    if (!dependency_answered(&vitals, DEPENDENCY_KAFKA))
        log_fatal("cannot read from Kafka", "cause", vitals.failures[DEPENDENCY_KAFKA]);
    for (size_t topic = 0; topic < COMMAND_TOPICS; topic++)
        if (vitals.values[VITAL_QUEUED + topic] > 0)
            log_fatal("commands are still queued: stop the ingress, and let the workers finish",
                      "topic", topics[topic].name);
}

/* A topic that has as many already is left alone, so that a run that broke off can be repeated. */
static size_t list_growth(int32_t wanted, rd_kafka_NewPartitions_t **growth)
{
    size_t count = 0;
    for (enum topic topic = 0; topic < (enum topic)COMMAND_TOPICS; topic++) {
        g_autoptr(TopicReader) reader = topic_reader_new(topic);
        int32_t present = topic_reader_partitions(reader);
        if (present >= wanted)
            printf("%s has %d partitions already.\n", topics[topic].name, present);
        else
            growth[count++] =
                rd_kafka_NewPartitions_new(topics[topic].name, (size_t)wanted, NULL, 0);
    }
    return count;
}

static void report(rd_kafka_event_t *event, const struct options *options)
{
    if (rd_kafka_event_error(event) != RD_KAFKA_RESP_ERR_NO_ERROR)
        log_fatal("cannot add partitions", "cause", rd_kafka_event_error_string(event));
    size_t count = 0;
    const rd_kafka_topic_result_t **results = rd_kafka_CreatePartitions_result_topics(
        rd_kafka_event_CreatePartitions_result(event), &count);
    for (size_t i = 0; i < count; i++) {
        const char *name = rd_kafka_topic_result_name(results[i]);
        if (rd_kafka_topic_result_error(results[i]) != RD_KAFKA_RESP_ERR_NO_ERROR)
            log_fatal("cannot add partitions", "topic", name, "cause",
                      rd_kafka_topic_result_error_string(results[i]));
        printf("%s %s %s partitions.\n", name, options->dry_run ? "would have" : "now has",
               options->operand);
    }
}

static void grow(rd_kafka_NewPartitions_t **growth, size_t count, const struct options *options)
{
    rd_kafka_t *kafka =
        kafka_open(RD_KAFKA_PRODUCER, kafka_config((const char *const[]){"log_level", "2", NULL}));
    rd_kafka_queue_t *answers = rd_kafka_queue_new(kafka);
    rd_kafka_AdminOptions_t *how =
        rd_kafka_AdminOptions_new(kafka, RD_KAFKA_ADMIN_OP_CREATEPARTITIONS);
    rd_kafka_AdminOptions_set_operation_timeout(how, TIMEOUT_MS, NULL, 0);
    rd_kafka_AdminOptions_set_request_timeout(how, 2 * TIMEOUT_MS, NULL, 0);
    rd_kafka_AdminOptions_set_validate_only(how, options->dry_run, NULL, 0);
    rd_kafka_CreatePartitions(kafka, growth, count, how, answers);
    rd_kafka_event_t *event = rd_kafka_queue_poll(answers, -1); /* the request has a timeout */
    report(event, options);
    rd_kafka_event_destroy(event);
    rd_kafka_AdminOptions_destroy(how);
    rd_kafka_queue_destroy(answers);
    rd_kafka_destroy(kafka);
}

int run_partitions(const struct options *options)
{
    int64_t wanted = 0;
    if (!g_ascii_string_to_signed(options->operand, 10, 1, MOST_PARTITIONS, &wanted, NULL))
        log_fatal("a topic may have from 1 to 1024 partitions", "COUNT", options->operand);
    require_empty_queues();
    rd_kafka_NewPartitions_t *growth[COMMAND_TOPICS];
    size_t count = list_growth((int32_t)wanted, growth);
    if (count > 0)
        grow(growth, count, options);
    rd_kafka_NewPartitions_destroy_array(growth, count);
    return 0;
}
