/* When a client's retry of a command in flight is produced again. Usually the command is only
 * waiting, but its reply may be lost, and then only another record brings one. So the pause doubles
 * with each record, up to a limit. Pure. */
#pragma once

#include "base/times.h"

#define SHORTEST_RESEND_PAUSE (2 * SECOND)
#define LONGEST_RESEND_PAUSE (32 * SECOND)

/* Zeros for a command that has never been produced. */
struct resend {
    int64_t due_at, pause;
};

static inline bool resend_is_due(const struct resend *resend, int64_t now)
{
    return now >= resend->due_at;
}

/* Says that the command is being produced. */
static inline void resend_note(struct resend *resend, int64_t now)
{
    resend->pause = CLAMP(2 * resend->pause, SHORTEST_RESEND_PAUSE, LONGEST_RESEND_PAUSE);
    resend->due_at = now + resend->pause;
}
