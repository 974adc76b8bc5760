#include "cli/topic_reader.h"

#include "base/log.h"
#include "base/times.h"

#define KAFKA_TIMEOUT (20 * SECOND)

struct topic_reader {
    struct observer *observer;
    GArray *spans;
    int32_t started; /* partitions */
};

static void exit_on(const GError *error)
{
    if (error != NULL)
        log_fatal("cannot read from Kafka", "cause", error->message);
}

struct topic_reader *topic_reader_new(enum topic topic)
{
    struct topic_reader *reader = g_new0(struct topic_reader, 1);
    g_autoptr(GError) error = NULL;
    reader->observer = observer_new(topic, NULL, KAFKA_TIMEOUT);
    reader->spans = observer_spans(reader->observer, &error);
    exit_on(error);
    return reader;
}

void topic_reader_free(struct topic_reader *reader)
{
    observer_free(reader->observer);
    g_array_unref(reader->spans);
    g_free(reader);
}

int32_t topic_reader_partitions(const struct topic_reader *reader)
{
    return (int32_t)reader->spans->len;
}

struct span *topic_reader_span(struct topic_reader *reader, int32_t partition)
{
    g_assert(partition >= 0 && partition < topic_reader_partitions(reader));
    return &g_array_index(reader->spans, struct span, partition);
}

/* Its oldest records may have expired while the others were read. */
static void start_next_partition(struct topic_reader *reader)
{
    struct span span = *topic_reader_span(reader, reader->started++);
    if (span.first < span.end) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GArray) now = observer_spans(reader->observer, &error);
        exit_on(error);
        span.first =
            CLAMP(g_array_index(now, struct span, span.partition).first, span.first, span.end);
    }
    observer_start(reader->observer, span);
}

const struct topic_record *topic_reader_next(struct topic_reader *reader)
{
    for (;;) {
        g_autoptr(GError) error = NULL;
        const struct topic_record *record = observer_next(reader->observer, &error);
        exit_on(error);
        if (record != NULL || reader->started == topic_reader_partitions(reader))
            return record;
        start_next_partition(reader);
    }
}
