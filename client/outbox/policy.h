/* The status is the retry policy. Pure. */
#pragma once

#include <jansson.h>
#include <stdint.h>

/* Of a round, a request or one operation, from the best to the worst. */
enum outcome {
    OUTCOME_DONE,
    OUTCOME_UNFINISHED,
    OUTCOME_WAITING,
    OUTCOME_RETRYABLE, /* from here on, failures */
    OUTCOME_BLOCKED,
    OUTCOME_DEFERRED,
    OUTCOME_UNKNOWN,
};

const char *outcome_name(enum outcome outcome);

/* What a status that confirms nothing means. `body` is NULL unless it was JSON. */
enum outcome failure_of(int64_t status, const json_t *body);

/* After this many failed rounds in a row. A stranger's Retry-After, such as a proxy's, may
 * lengthen it, but not beyond the longest that it could be anyway. */
int64_t backoff_ms(int64_t failures, uint32_t jitter, int64_t suggested_ms);

/* From the header's seconds or date. Zero if it is NULL or cannot be read. */
int64_t retry_after_ms(const char *header, int64_t now_ms);
