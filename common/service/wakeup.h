/* Wakes the event loop from another thread, or when a librdkafka queue stops being empty. */
#pragma once

#include <librdkafka/rdkafka.h>

struct wakeup;

/* `answer` runs on the loop, once for any number of rings. */
struct wakeup *wakeup_new(void (*answer)(void *context), void *context);
void wakeup_free(struct wakeup *wakeup);

/* Safe on any thread. */
void wakeup_signal(struct wakeup *wakeup);

/* The queue rings only once until it is emptied, so whoever stops early must come back unasked.
 * A NULL wakeup ends this. */
void wakeup_watch(struct wakeup *wakeup, rd_kafka_queue_t *queue);
