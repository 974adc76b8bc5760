/* Counts outcomes and responses by their operation and code. Safe on any thread. */
#pragma once

#include "api/operations.h"
#include "service/metrics.h"

/* Counts an operation's outcome, and logs it with its key. */
void metrics_outcome(struct id station_id, struct id key, const struct operation *operation,
                     const struct outcome *outcome);
void metrics_response(int status, enum problem problem, int64_t duration);

/* For service_show_metrics. */
void render_worker_metrics(void *unused, GString *out);
void render_ingress_metrics(void *unused, GString *out);
