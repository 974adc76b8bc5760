/* What `sanad` itself writes to sanad.replies, so that a recovery finds its commits there too. */
#pragma once

#include "worker/task.h"

#include <glib.h>

struct journal;

struct journal *journal_new(void);
/* Publishes the outcomes of one station's tasks, with the commands if they are an operator's.
 * `founding` is NULL unless they opened the station. */
void journal_add(struct journal *journal, struct task *const *tasks, size_t count,
                 const Sanad__Founding *founding);
/* Tells the ingresses, on each of the topic's partitions, to forget the outcomes that they cached.
 */
void journal_add_forgetting(struct journal *journal, int32_t partitions);
/* Waits that long for Kafka, and frees it. Gives NULL if everything was taken, or else why not. */
G_GNUC_WARN_UNUSED_RESULT const char *journal_close(struct journal *journal, int64_t patience);
