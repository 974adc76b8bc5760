/* A task's outcome as a reply, and back. Pure; each borrows from what it is given. */
#pragma once

#include "base/arena.h"
#include "worker/task.h"

Sanad__Reply *reply_of(struct arena *arena, const struct task *task);
struct outcome reply_outcome(const Sanad__Reply *reply);
