/* The exactly-once: what every command goes through around its own rule. Pure. */
#pragma once

#include "books/decision.h"
#include "worker/task.h"

/* Asks for the rows that every command needs and, `for_rule`, those that its operation foresees. */
void task_prefetch(struct books *books, const struct task *task, bool for_rule);

/* Gives the task its outcome: the one in its receipt, or a new one, which gets a receipt. With a
 * `verdict`, a command that has no receipt is refused so, and its rule is not run. If the books
 * then want rows, the outcome means nothing. */
void task_decide(struct books *books, struct task *task, enum problem verdict);
