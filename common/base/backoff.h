#pragma once

#include <glib.h>
#include <stdint.h>

/* Between half of `pause` and all of it, so that those who failed together do not return together.
 */
static inline int64_t jittered(int64_t pause)
{
    return (int64_t)((double)pause * g_random_double_range(0.5, 1));
}

/* `first`, doubled for each failure after the first, up to `longest`; jittered. */
static inline int64_t backoff(int64_t failures, int64_t first, int64_t longest)
{
    int64_t pause = first;
    for (; failures > 1 && pause < longest; failures--)
        pause *= 2;
    return jittered(MIN(pause, longest));
}
