/* Wakes the event loop from another thread, or when a librdkafka queue stops being empty. */
#pragma once

#include <librdkafka/rdkafka.h>

struct bell;

/* `answer` runs on the loop, once for any number of rings. */
struct bell *bell_new(void (*answer)(void *context), void *context);
void bell_free(struct bell *bell);

/* Safe on any thread. */
void bell_ring(struct bell *bell);

/* The queue rings only once until it is emptied, so whoever stops early must come back unasked.
 * A NULL bell ends this. */
void bell_watch(struct bell *bell, rd_kafka_queue_t *queue);
