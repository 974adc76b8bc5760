/* The loop that the billing and payment workers share. The main thread reads Kafka into a backlog
 * and hands out batches; writer threads apply them and reply. It never waits to fill a batch: what
 * arrives during one transaction makes the next. */
#pragma once

#include "kafka/topics.h"
#include "worker/rules.h"

struct worker;

/* Adds a part to the service. */
struct worker *worker_new(const struct rules *rules);
/* The same for a topic with little traffic, on three connections. */
struct worker *worker_new_small(const struct rules *rules);
void worker_free(struct worker *worker);
