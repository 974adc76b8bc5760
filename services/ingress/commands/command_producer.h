/* The Kafka producer for commands. It batches them into one record for each station and topic. Loop
 * thread only. */
#pragma once

#include "base/arena.h"
#include "ingress/commands/identity.h"
#include "ingress/commands/replies.h"
#include "kafka/topics.h"

struct command_producer;

/* Called for each command with its delivery report. One that is not acknowledged may still have
 * reached Kafka. */
typedef void command_producer_report_fn(void *context, const struct identity *identity,
                                        bool acknowledged);

/* `wakeup` is signalled when there is something for command_producer_poll. */
struct command_producer *command_producer_new(struct wakeup *wakeup, const struct replies *replies,
                                              command_producer_report_fn *report, void *context);
void command_producer_free(struct command_producer *producer);

struct command_group {
    enum topic topic;
    int32_t station;
    struct id station_id;
    Sanad__Command **commands; /* these stay in order, in one record */
    size_t count;
    struct arena *arena; /* which holds them */
    size_t request_bytes;
};

/* The group is produced with the records that are already open, or else after `linger`
 * microseconds. */
void command_producer_add(struct command_producer *producer, const struct command_group *group,
                          int64_t linger);
/* Produces the open records now if they hold half of the commands `in_flight`, so that the workers
 * apply one half while the ingress reads the other. */
void command_producer_end_linger(struct command_producer *producer, size_t in_flight);
void command_producer_poll(struct command_producer *producer);
