/* The exactly-once: what every command goes through around its own rule. Pure. */
#pragma once

#include "worker/handler.h"
#include "worker/task.h"

/* Asks for the rows that every command needs, and, with `handlers`, those that its own foresees. */
void task_prefetch(struct books *books, const struct handler *handlers, const struct task *task);

/* Gives the task its outcome: the one in its receipt, or a new one, which gets a receipt. With a
 * `verdict`, a command that has no receipt is refused so, and its rule is not run. If the books
 * then want rows, the outcome means nothing. */
void task_decide(struct books *books, const struct handler *handlers, struct task *task,
                 enum problem verdict);
