/* Wakes the event loop from another thread, or when a librdkafka queue stops being empty. */
#pragma once

#include <librdkafka/rdkafka.h>

struct wakeup;

/* `on_wakeup` runs on the loop, once for any number of signals. */
struct wakeup *wakeup_new(void (*on_wakeup)(void *context), void *context);
void wakeup_free(struct wakeup *wakeup);

/* Safe on any thread. */
void wakeup_signal(struct wakeup *wakeup);

/* The queue signals only when it stops being empty, so a reader that leaves events in it must
 * arrange to poll again. A NULL wakeup ends the watch. */
void wakeup_watch(struct wakeup *wakeup, rd_kafka_queue_t *queue);
