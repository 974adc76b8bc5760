#include "ingress/commands/linger.h"

#include "base/times.h"

#define LINGER_PER_REQUEST 120
#define SHORTEST_LINGER 200
#define LONGEST_LINGER (100 * MILLISECOND)
#define WINDOW (250 * MILLISECOND)

/* This many uploaded commands keep the workers about as busy as one request of its own does. */
#define COMMANDS_PER_REQUEST 4

static size_t sent_lately(struct linger_load *linger, int64_t now)
{
    int64_t age = now - linger->window_began;
    if (age >= WINDOW)
        *linger = (struct linger_load){now, 0, age < 2 * WINDOW ? linger->sent_in_window : 0};
    return linger->sent_in_window + linger->sent_in_last_window;
}

/* Only recent commands count as load: older ones are stuck behind a lock or a stopped worker, and
 * lingering for them would slow everyone for nothing. */
int64_t linger_time(struct linger_load *linger, size_t sent, struct outstanding others, int64_t now)
{
    size_t recent = sent_lately(linger, now);
    linger->sent_in_window += sent;
    size_t waiting = MAX(others.requests, others.commands / COMMANDS_PER_REQUEST);
    int64_t duration = (int64_t)(MIN(waiting, recent) + 1) * LINGER_PER_REQUEST;
    return duration < SHORTEST_LINGER ? 0 : MIN(duration, LONGEST_LINGER);
}
