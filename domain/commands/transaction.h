/* One try at some tasks in one transaction: lock their stations, load, decide, write, commit. */
#pragma once

#include "api/operations.h"
#include "worker/batch.h"

/* False if it failed, and the batch's `fault` says how; no task then has an outcome. Otherwise each
 * task has one, unless its run has a stall or it has more chunks to come. At least one must begin
 * without a stall. See task_decide for `verdict`. */
G_GNUC_WARN_UNUSED_RESULT bool transaction_try(struct db *db, struct batch *batch,
                                               struct task *const *tasks, size_t count,
                                               enum problem verdict);
