#include "payment/breaker.h"

#include "base/times.h"

#define RETRY_COST (500 * MILLISECOND)
#define RETRY_BURST (20 * RETRY_COST)

enum breaker_state breaker_state(const struct breaker *breaker, int64_t now)
{
    if (breaker->failures < breaker->failures_to_open)
        return BREAKER_CLOSED;
    return now < breaker->open_until ? BREAKER_OPEN : BREAKER_HALF_OPEN;
}

const char *breaker_state_name(enum breaker_state state)
{
    return (const char *[]){"closed", "open", "half_open"}[state];
}

struct permit breaker_acquire(struct breaker *breaker, bool is_retry, int64_t now)
{
    enum breaker_state state = breaker_state(breaker, now);
    if (state == BREAKER_OPEN)
        return (struct permit){.wait = breaker->open_until - now};
    if (state == BREAKER_HALF_OPEN && breaker->probing)
        return (struct permit){.wait = MIN(breaker->open_for, SECOND)};
    if (is_retry) {
        int64_t paid_until = MAX(breaker->retries_paid_until, now) + RETRY_COST;
        if (paid_until - now > RETRY_BURST)
            return (struct permit){.wait = paid_until - now - RETRY_BURST};
        breaker->retries_paid_until = paid_until;
    }
    breaker->probing = state == BREAKER_HALF_OPEN;
    return (struct permit){.is_probe = breaker->probing};
}

/* Once it is open, only a probe counts: calls from before say nothing about now. */
void breaker_record(struct breaker *breaker, struct permit permit, bool provider_answered,
                    int64_t now)
{
    if (!permit.is_probe && breaker_state(breaker, now) != BREAKER_CLOSED)
        return;
    breaker->probing = false;
    breaker->failures = provider_answered ? 0 : breaker->failures + 1;
    breaker->open_until = now + breaker->open_for;
}

void breaker_release(struct breaker *breaker, struct permit permit)
{
    if (permit.is_probe)
        breaker->probing = false;
}
