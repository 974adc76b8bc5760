/* Calls back on the event loop, later. Durations are microseconds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct timer;

struct timer *timer_new(void (*fire)(void *context), void *context);
/* Also from its own callback. */
void timer_free(struct timer *timer);

/* Replaces any earlier request. With no delay it fires once the loop has served what is ready now,
 * before it waits again. */
void timer_after(struct timer *timer, int64_t delay);
bool timer_is_set(const struct timer *timer);

struct timer *timer_every(int64_t period, void (*fire)(void *context), void *context);
