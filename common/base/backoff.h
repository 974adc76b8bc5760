#pragma once

#include <glib.h>
#include <stdint.h>

/* Between half of `pause` and all of it, so that those who failed together do not return together.
 * Any `luck` will do; a rule, which must decide the same way twice, takes it from a key. */
static inline int64_t jittered_by(uint32_t luck, int64_t pause)
{
    return pause - (int64_t)((double)pause / 2 * luck / UINT32_MAX);
}

/* `first`, doubled for each failure after the first, up to `longest`; jittered. */
static inline int64_t backoff_by(uint32_t luck, int64_t failures, int64_t first, int64_t longest)
{
    int64_t pause = first;
    for (; failures > 1 && pause < longest; failures--)
        pause *= 2;
    return jittered_by(luck, MIN(pause, longest));
}

static inline int64_t jittered(int64_t pause)
{
    return jittered_by(g_random_int(), pause);
}

static inline int64_t backoff(int64_t failures, int64_t first, int64_t longest)
{
    return backoff_by(g_random_int(), failures, first, longest);
}
