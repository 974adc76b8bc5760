/* Reads skipped records (worker/skipping.h) from Kafka again, on a thread and with a client of its
 * own, so that the worker's consumer never has to go back. */
#pragma once

#include "kafka/topics.h"
#include "worker/backlog.h"

struct rereader;

/* `arrived` is called on the loop thread when records have been added to a backlog. */
struct rereader *rereader_new(const struct rules *rules, void (*arrived)(void *context),
                              void *context);
void rereader_free(struct rereader *rereader);

/* Starts reading if a station is ready and nothing is being read. `share` is each partition's room
 * in bytes, which this may exceed by half. */
void rereader_poll(struct rereader *rereader, struct backlog *backlog, size_t share);
