#include "outbox/policy.h"

#include "outbox/fields.h"
#include "outbox/handle.h"

#include <stdlib.h>
#include <time.h>

enum {
    FIRST_WAIT_MS = 30 * 1000,
    LONGEST_WAIT_MS = 5 * 60 * 1000,
    LONGEST_RETRY_AFTER_S = 24 * 60 * 60 /* one wrong header must not silence a phone for good */
};

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {
        [OUTCOME_DONE] = "done",       [OUTCOME_UNFINISHED] = "unfinished",
        [OUTCOME_WAITING] = "waiting", [OUTCOME_RETRYABLE] = "retryable",
        [OUTCOME_BLOCKED] = "blocked", [OUTCOME_DEFERRED] = "deferred",
        [OUTCOME_UNKNOWN] = "unknown",
    };
    return names[outcome];
}

enum outcome failure_of(int64_t status, const json_t *body)
{
    const char *code = text_in(body, "code");
    switch (status) {
    case 401:
        return OUTCOME_DEFERRED;
    case 202:
    case 408:
    case 429:
    case 500:
    case 502:
    case 503:
    case 504:
        return OUTCOME_RETRYABLE;
    case 400:
    case 403:
    case 404:
    case 405:
    case 409:
    case 410:
    case 412:
    case 413:
    case 415:
    case 422:
    case 431:
    case 501:
        if (same_text(code, "OPERATION_IN_PROGRESS"))
            return OUTCOME_RETRYABLE;
        /* Only Sanad can refuse. Without its code, the status is some proxy's. */
        return code != NULL ? OUTCOME_BLOCKED : OUTCOME_UNKNOWN;
    default:
        return OUTCOME_UNKNOWN;
    }
}

/* Up to a fifth is taken off, so that phones which failed together do not return together. */
int64_t backoff_ms(int64_t failures, uint32_t jitter, int64_t suggested_ms)
{
    int64_t wait = FIRST_WAIT_MS;
    for (; failures > 1 && wait < LONGEST_WAIT_MS; failures--)
        wait = MIN_OF(2 * wait, LONGEST_WAIT_MS);
    return MAX_OF(wait - jitter % (wait / 5 + 1), MIN_OF(suggested_ms, LONGEST_WAIT_MS));
}

int64_t retry_after_ms(const char *header, int64_t now_ms)
{
    if (header == NULL)
        return 0;
    struct tm date = {0};
    int64_t seconds = strptime(header, "%a, %d %b %Y %H:%M:%S GMT", &date) != NULL
                          ? timegm(&date) - now_ms / 1000
                          : strtoll(header, NULL, 10);
    return MIN_OF(MAX_OF(seconds, 0), LONGEST_RETRY_AFTER_S) * 1000;
}
