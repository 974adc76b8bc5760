/* The JSON of outcomes and problems. Pure. */
#pragma once

#include "api/operations.h"
#include "base/arena.h"
#include "worker/outcome.h"

struct answer_format {
    struct arena *arena; /* for scratch */
    enum language language;
    int currency_digits;
};

/* The status and problem of a rendered body. The problem is PROBLEM_NONE below 400. */
struct verdict {
    int status;
    enum problem problem;
    bool replayed;
};

/* Appends an RFC 9457 document. */
struct verdict answer_complaint(GString *out, const struct complaint *complaint,
                                enum language language);

/* Appends the body of an outcome. One that cannot be read, or whose operation is NULL, is
 * IDEMPOTENCY_RECEIPT_UNAVAILABLE: there was an outcome, so the command must never run again. */
struct verdict answer_outcome(GString *out, const struct answer_format *format, struct id key,
                              const struct operation *operation, const struct outcome *outcome);

static inline bool verdict_says_retry(struct verdict verdict)
{
    return verdict.status >= 400 &&
           g_str_equal(problem_action(verdict.status, verdict.problem), "retry");
}
