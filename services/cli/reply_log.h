/* What `sanad` itself writes to sanad.replies, so that a recovery finds its commits there too. */
#pragma once

#include "worker/task.h"

#include <glib.h>

struct reply_log;

struct reply_log *reply_log_new(void);
/* Publishes the outcomes of one station's tasks, with the commands if they are an operator's.
 * `founding` is NULL unless they opened the station. */
void reply_log_add(struct reply_log *reply_log, struct task *const *tasks, size_t count,
                   const Sanad__Founding *founding);
/* Tells the ingresses, on each of the topic's partitions, to clear their caches of outcomes. */
void reply_log_invalidate_caches(struct reply_log *reply_log, int32_t partitions);
/* Waits that long for Kafka, and frees it. Gives NULL if everything was taken, or else why not. */
G_GNUC_WARN_UNUSED_RESULT const char *reply_log_close(struct reply_log *reply_log, int64_t timeout);
