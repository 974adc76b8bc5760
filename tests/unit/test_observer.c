/* Reading topics, against librdkafka's in-memory cluster, which can misbehave on request. */
#include "base/settings.h"
#include "base/times.h"
#include "cli/topic_reader.h"
#include "health/probe.h"
#include "kafka/client.h"

#include <librdkafka/rdkafka_mock.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    LIST_OFFSETS = 2 /* the request's number in Kafka's protocol */
};

static rd_kafka_t *producer;
static rd_kafka_mock_cluster_t *cluster;

/* Its time, in seconds since 1970, is its one letter's code. */
static void append(enum topic topic, int32_t partition, const char *value)
{
    assert_int_equal(rd_kafka_producev(producer, RD_KAFKA_V_TOPIC(topics[topic].name),
                                       RD_KAFKA_V_PARTITION(partition),
                                       RD_KAFKA_V_TIMESTAMP(1000 * (int64_t)value[0]),
                                       RD_KAFKA_V_VALUE((void *)value, 1), RD_KAFKA_V_END),
                     RD_KAFKA_RESP_ERR_NO_ERROR);
    assert_int_equal(rd_kafka_flush(producer, 60000), RD_KAFKA_RESP_ERR_NO_ERROR);
}

/* Partition 1 is empty. */
static int start_cluster(G_GNUC_UNUSED void **state)
{
    rd_kafka_conf_t *config = rd_kafka_conf_new();
    rd_kafka_conf_set(config, "test.mock.num.brokers", "2", NULL, 0);
    rd_kafka_conf_set_log_cb(config, NULL);
    producer = kafka_open(RD_KAFKA_PRODUCER, config);
    cluster = rd_kafka_handle_mock_cluster(producer);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        rd_kafka_mock_topic_create(cluster, topics[topic].name, 3, 2);
    g_unsetenv("SANAD_KAFKA_CONFIG");
    g_setenv("SANAD_KAFKA_BROKERS", rd_kafka_mock_cluster_bootstraps(cluster), TRUE);
    settings_load();
    append(TOPIC_BILLING, 2, "c");
    append(TOPIC_BILLING, 0, "a");
    append(TOPIC_BILLING, 0, "b");
    return 0;
}

static int stop_cluster(G_GNUC_UNUSED void **state)
{
    rd_kafka_destroy(producer);
    return 0;
}

static void assert_reads(struct topic_reader *reader, const char *expected)
{
    g_autoptr(GString) read = g_string_new(NULL);
    for (const struct topic_record *record; (record = topic_reader_next(reader)) != NULL;) {
        assert_int_equal(record->timestamp, record->value.data[0] * SECOND);
        g_string_append_printf(read, "%d:%d=%c ", record->partition, (int)record->offset,
                               record->value.data[0]);
    }
    assert_string_equal(read->str, expected);
    assert_null(topic_reader_next(reader));
}

static void a_reader_stops_where_the_topic_ended(G_GNUC_UNUSED void **state)
{
    g_autoptr(TopicReader) reader = topic_reader_new(TOPIC_BILLING);
    append(TOPIC_BILLING, 2, "d");

    assert_reads(reader, "0:0=a 0:1=b 2:0=c ");
}

static void a_reader_starts_at_an_offset(G_GNUC_UNUSED void **state)
{
    g_autoptr(TopicReader) reader = topic_reader_new(TOPIC_BILLING);
    topic_reader_span(reader, 0)->first = 1;
    topic_reader_span(reader, 2)->end = 0;

    assert_reads(reader, "0:1=b ");
}

static void a_moving_leader_is_waited_for(G_GNUC_UNUSED void **state)
{
    rd_kafka_mock_push_request_errors(
        cluster, LIST_OFFSETS, 3, RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION,
        RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION, RD_KAFKA_RESP_ERR_OFFSET_NOT_AVAILABLE);
    g_autoptr(TopicReader) reader = topic_reader_new(TOPIC_BILLING);

    assert_int_equal(topic_reader_span(reader, 0)->end, 2);
}

static void an_offset_that_kafka_lacks_is_an_error(G_GNUC_UNUSED void **state)
{
    struct observer *observer = observer_new(TOPIC_BILLING, NULL, 60 * SECOND);
    g_autoptr(GError) error = NULL;
    observer_start(observer, (struct span){0, 7, 9});

    assert_null(observer_next(observer, &error));
    assert_non_null(error);
    assert_int_equal(error->code, RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET);
    observer_free(observer);
}

static void set_topic_error(enum topic topic, rd_kafka_resp_err_t error)
{
    rd_kafka_mock_topic_set_error(cluster, topics[topic].name, error);
}

static void commit_for_the_gateway(int64_t offset)
{
    rd_kafka_t *consumer =
        kafka_open(RD_KAFKA_CONSUMER,
                   kafka_config((const char *const[]){"group.id", "sanad-sms-gateway", NULL}));
    rd_kafka_topic_partition_list_t *offsets = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(offsets, topics[TOPIC_SMS].name, 0)->offset = offset;
    assert_int_equal(rd_kafka_commit(consumer, offsets, false), RD_KAFKA_RESP_ERR_NO_ERROR);
    rd_kafka_topic_partition_list_destroy(offsets);
    rd_kafka_destroy(consumer);
}

static struct health health_without_a_database(void)
{
    g_autoptr(Db) db = db_new((struct db_options){.url = "no_such_option=1"});
    g_autoptr(Probe) probe = probe_new();
    return probe_take(probe, db);
}

static void one_topics_fault_hides_no_other(G_GNUC_UNUSED void **state)
{
    set_topic_error(TOPIC_PAYMENT, RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED);
    struct health health = health_without_a_database();
    set_topic_error(TOPIC_PAYMENT, RD_KAFKA_RESP_ERR_NO_ERROR);

    assert_non_null(strstr(health.failures[DEPENDENCY_KAFKA], topics[TOPIC_PAYMENT].name));
    assert_true(isnan(health.values[FIGURE_QUEUED + TOPIC_PAYMENT]));
    assert_true(health.values[FIGURE_QUEUED + TOPIC_BILLING] >= 3);
    assert_true(health.values[FIGURE_QUEUED + TOPIC_NOTICES] == 0);
    assert_true(health.values[FIGURE_DEAD_LETTERS] == 0);
}

static void messages_wait_only_for_a_gateway_that_has_run(G_GNUC_UNUSED void **state)
{
    append(TOPIC_SMS, 0, "a");
    append(TOPIC_SMS, 0, "z");
    assert_true(health_without_a_database().values[FIGURE_GATEWAY_SECONDS] == 0);
    commit_for_the_gateway(1);
    int64_t before = g_get_real_time() / SECOND;

    double age = health_without_a_database().values[FIGURE_GATEWAY_SECONDS];

    assert_in_range(age + 'z', before, g_get_real_time() / SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_stops_where_the_topic_ended),
        cmocka_unit_test(a_reader_starts_at_an_offset),
        cmocka_unit_test(a_moving_leader_is_waited_for),
        cmocka_unit_test(an_offset_that_kafka_lacks_is_an_error),
        cmocka_unit_test(one_topics_fault_hides_no_other),
        cmocka_unit_test(messages_wait_only_for_a_gateway_that_has_run),
    };
    return cmocka_run_group_tests(tests, start_cluster, stop_cluster);
}
