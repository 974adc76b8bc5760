/* A task's outcome as a reply, and back. Pure; each borrows from what it is given. */
#pragma once

#include "base/arena.h"
#include "worker/task.h"

Sanad__Reply *reply_of(struct arena *arena, const struct task *task);
/* How many of the first replies go in one record: at least one, and few enough for Kafka. */
size_t replies_in_record(Sanad__Reply *const *replies, size_t count);
struct outcome reply_outcome(const Sanad__Reply *reply);
