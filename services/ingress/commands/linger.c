#include "ingress/commands/linger.h"

#include "base/times.h"

#define GATHER_PER_REQUEST 120
#define SHORTEST_GATHERING 200
#define LONGEST_GATHERING (100 * MILLISECOND)
#define WINDOW (250 * MILLISECOND)

/* This many uploaded commands keep the workers about as busy as one request of its own does. */
#define COMMANDS_PER_REQUEST 4

static size_t sent_lately(struct pace *pace, int64_t now)
{
    int64_t age = now - pace->window_began;
    if (age >= WINDOW)
        *pace = (struct pace){now, 0, age < 2 * WINDOW ? pace->sent_in_window : 0};
    return pace->sent_in_window + pace->sent_in_last_window;
}

/* Commands that have been out for long wait for a lock or a worker, and keep nobody busy. */
int64_t pace_gathering(struct pace *pace, size_t sent, struct outstanding others, int64_t now)
{
    size_t moving = sent_lately(pace, now);
    pace->sent_in_window += sent;
    size_t waiting = MAX(others.requests, others.commands / COMMANDS_PER_REQUEST);
    int64_t gathering = (int64_t)(MIN(waiting, moving) + 1) * GATHER_PER_REQUEST;
    return gathering < SHORTEST_GATHERING ? 0 : MIN(gathering, LONGEST_GATHERING);
}
