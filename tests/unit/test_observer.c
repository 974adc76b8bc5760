/* Reading topics, against librdkafka's in-memory cluster, which can misbehave on request. */
#include "base/settings.h"
#include "base/times.h"
#include "cli/topic_reader.h"
#include "kafka/client.h"

#include <librdkafka/rdkafka_mock.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    LIST_OFFSETS = 2 /* the request's number in Kafka's protocol */
};

static rd_kafka_t *producer;
static rd_kafka_mock_cluster_t *cluster;

static void append(int32_t partition, const char *value)
{
    assert_int_equal(rd_kafka_producev(producer, RD_KAFKA_V_TOPIC(topics[TOPIC_BILLING].name),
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
    rd_kafka_mock_topic_create(cluster, topics[TOPIC_BILLING].name, 3, 2);
    g_unsetenv("SANAD_KAFKA_CONFIG");
    g_setenv("SANAD_KAFKA_BROKERS", rd_kafka_mock_cluster_bootstraps(cluster), TRUE);
    settings_load();
    append(2, "c");
    append(0, "a");
    append(0, "b");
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
    append(2, "d");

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_stops_where_the_topic_ended),
        cmocka_unit_test(a_reader_starts_at_an_offset),
        cmocka_unit_test(a_moving_leader_is_waited_for),
        cmocka_unit_test(an_offset_that_kafka_lacks_is_an_error),
    };
    return cmocka_run_group_tests(tests, start_cluster, stop_cluster);
}
