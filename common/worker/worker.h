/* The loop that the billing and payment workers share. The main thread reads Kafka into a backlog
 * and hands out batches; writer threads apply them and reply. It never waits to fill a batch: what
 * arrives during one transaction makes the next. */
#pragma once

#include "kafka/topics.h"
#include "worker/handler.h"

/* Returns after the drain. `handlers` is indexed by the command's kind. */
void worker_run(enum topic topic, const struct handler *handlers);
