/* A circuit breaker for one provider account. It only ever decides whether to call, never whether
 * money moved. Pure; times are monotonic. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum breaker_state {
    BREAKER_CLOSED,
    BREAKER_OPEN,
    BREAKER_HALF_OPEN
};

struct breaker {
    int64_t failures_to_open, open_for;

    int64_t failures; /* in a row */
    int64_t open_until;
    bool probing;
    int64_t retries_paid_until; /* when the retry budget will be full again */
};

enum breaker_state breaker_state(const struct breaker *breaker, int64_t now);
const char *breaker_state_name(enum breaker_state state);

struct permit {
    int64_t wait; /* 0 if the call may be made */
    bool is_probe;
};

/* Half open, it lets one probe through at a time. A retry also draws on the budget: a burst of
 * twenty, then two a second, so that retries cannot multiply the load on a provider in trouble. */
struct permit breaker_acquire(struct breaker *breaker, bool is_retry, int64_t now);
void breaker_record(struct breaker *breaker, struct permit permit, bool provider_answered,
                    int64_t now);
/* In place of breaker_record, for a call that says nothing about the provider's health. */
void breaker_release(struct breaker *breaker, struct permit permit);
