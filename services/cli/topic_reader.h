/* Reads a topic up to where it ended when the reader was made: partition after partition, each in
 * the order of its offsets. It moves no group's offsets. If Kafka fails, it says why and exits. */
#pragma once

#include "kafka/observer.h"

struct topic_reader;

struct topic_reader *topic_reader_new(enum topic topic);
void topic_reader_free(struct topic_reader *reader);

typedef struct topic_reader TopicReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TopicReader, topic_reader_free)

int32_t topic_reader_partitions(const struct topic_reader *reader);
/* What it will read of a partition: at first, all that Kafka still holds. Before the first record
 * the caller may narrow it, to start at an offset or, with `first` = `end`, to leave it out. */
struct span *topic_reader_span(struct topic_reader *reader, int32_t partition);

/* Valid until the next call; NULL after the last. */
const struct topic_record *topic_reader_next(struct topic_reader *reader);
