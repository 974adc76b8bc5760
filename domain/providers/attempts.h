/* When to call a provider again, and what to conclude from no answer. This is the one layer that
 * retries. Once a request to move money may have reached the provider, no timeout, count, deadline
 * or breaker can fail the attempt: only the provider's own answer, a bank statement or a manager
 * can. Pure. */
#pragma once

#include "books/rows.h"

enum {
    MOST_SENDS = 5,
    MOST_QUERIES = 200
};

bool state_may_become(enum provider_state from, enum provider_state to);
bool state_is_open(enum provider_state state);

static inline bool attempt_is_refund(const struct attempt *attempt)
{
    return id_is_set(attempt->refund_key);
}

enum provider_step attempt_first_step(const struct attempt *attempt);

/* The report of an attempt's latest call. */
struct call_report {
    enum provider_step step;
    enum finding finding; /* neither declined nor succeeded, which need no schedule */
    int64_t now, duration, retry_after;
    bool never_resend;
    uint32_t jitter_seed; /* any number */
};

enum attempt_progress {
    ATTEMPT_GOES_ON,
    ATTEMPT_NEVER_TAKEN, /* it is given up, and no provider can have accepted it */
    ATTEMPT_ESCALATES,   /* it goes on, but now needs a manager too */
};

/* Sets the attempt's state, its next step and when to take it. */
enum attempt_progress attempt_advance(struct attempt *attempt, const struct call_report *report);

/* Queries now and, even if the attempt is closed, until the provider gives its own final word. */
void attempt_watch(struct attempt *attempt, int64_t now);
/* The same, after a hint such as a callback, unless the provider has confirmed a success. The
 * queries that hints prompt are at least five seconds apart. */
void attempt_prompt(struct attempt *attempt, int64_t now);
