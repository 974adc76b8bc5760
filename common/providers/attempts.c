#include "providers/attempts.h"

#include "base/backoff.h"
#include "base/times.h"
#include "books/rows.h"

#define FIRST_PAUSE (250 * MILLISECOND)
#define LONGEST_BETWEEN_SENDS (8 * SECOND)
#define LONGEST_WHILE_PENDING (30 * SECOND) /* a payer is waiting at the door */
#define LONGEST_WHILE_UNKNOWN (900 * SECOND)
#define BETWEEN_QUERIES_IN_REVIEW (21600 * SECOND)

bool state_may_become(enum provider_state from, enum provider_state to)
{
    /* clang-format off */
    static const bool allowed[PROVIDER_STATES][PROVIDER_STATES] = {
        [RECEIVED]        = {[PROCESSING] = true, [OUTCOME_UNKNOWN] = true, [SUCCEEDED] = true, [FAILED] = true},
        [PROCESSING]      = {[OUTCOME_UNKNOWN] = true, [SUCCEEDED] = true, [FAILED] = true},
        [OUTCOME_UNKNOWN] = {[PROCESSING] = true, [SUCCEEDED] = true, [FAILED] = true},
        [FAILED]          = {[SUCCEEDED] = true}, /* money that a provider took is always posted */
        [SUCCEEDED]       = {[REFUNDED] = true},
    };
    /* clang-format on */
    return allowed[from][to];
}

bool state_is_open(enum provider_state state)
{
    return state_may_become(state, FAILED);
}

/* A Stripe charge is an intent that is made, then confirmed, and can be cancelled until it
 * succeeds. */
static bool is_intent(const struct attempt *attempt)
{
    return attempt->provider == PROVIDER_STRIPE && !attempt_is_refund(attempt);
}

enum provider_step attempt_first_step(const struct attempt *attempt)
{
    return is_intent(attempt) ? STEP_PREPARE : STEP_SUBMIT;
}

static void become(struct attempt *attempt, enum provider_state state, int64_t now)
{
    if (!state_may_become(attempt->state, state))
        return;
    attempt->state = state;
    if (state == OUTCOME_UNKNOWN && attempt->unknown_since == NONE)
        attempt->unknown_since = now;
}

static int64_t after_pause(const struct call_report *report, int64_t failures, int64_t longest)
{
    return report->now +
           MAX(backoff_by(report->luck, failures, FIRST_PAUSE, longest), report->retry_after);
}

static void plan(struct attempt *attempt, enum provider_step step, int64_t when)
{
    attempt->step = step;
    attempt->next_call_at = when;
}

/* Running out of queries or of time brings in a manager. It never fails the attempt. */
static enum attempt_turn query_later(struct attempt *attempt, const struct call_report *report)
{
    bool overdue = report->now >= attempt->escalate_at || attempt->queries >= MOST_QUERIES;
    if (!overdue) {
        int64_t longest =
            attempt->state == PROCESSING ? LONGEST_WHILE_PENDING : LONGEST_WHILE_UNKNOWN;
        int64_t when = after_pause(report, attempt->queries + 1, longest);
        plan(attempt, STEP_QUERY,
             MAX(MIN(when, attempt->escalate_at), report->now + report->retry_after));
        return ATTEMPT_GOES_ON;
    }
    become(attempt, OUTCOME_UNKNOWN, report->now);
    plan(attempt, STEP_QUERY, report->now + MAX(BETWEEN_QUERIES_IN_REVIEW, report->retry_after));
    return attempt->escalated ? ATTEMPT_GOES_ON : ATTEMPT_ESCALATES;
}

/* Always under the same key, so the provider acts once however many arrive. */
static bool send_later(struct attempt *attempt, enum provider_step step, int64_t when)
{
    if (attempt->sends >= MOST_SENDS || when >= attempt->deadline)
        return false;
    plan(attempt, step, when);
    return true;
}

static enum attempt_turn stop_sending(struct attempt *attempt, const struct call_report *report)
{
    return attempt->maybe_sent ? query_later(attempt, report) : ATTEMPT_NEVER_TAKEN;
}

static enum attempt_turn after_send(struct attempt *attempt, const struct call_report *report)
{
    enum finding finding = report->finding;
    if (finding == FOUND_UNSUBMITTED) /* it is prepared */
        return send_later(attempt, STEP_SUBMIT, report->now) ? ATTEMPT_GOES_ON
                                                             : stop_sending(attempt, report);
    attempt->sends += finding != FOUND_HELD_BACK && finding != FOUND_SHUT_OUT;
    if (finding == FOUND_REJECTED)
        attempt->sends = MOST_SENDS;
    if (finding == FOUND_NO_ANSWER && report->step == STEP_SUBMIT) {
        attempt->maybe_sent = true;
        become(attempt, OUTCOME_UNKNOWN, report->now);
        return query_later(attempt, report); /* before anything else */
    }
    bool again = finding != FOUND_SHUT_OUT &&
                 send_later(attempt, report->step,
                            after_pause(report, attempt->sends, LONGEST_BETWEEN_SENDS));
    return again ? ATTEMPT_GOES_ON : stop_sending(attempt, report);
}

/* That the provider has no order yet proves nothing: ours may still be on its way. Only cancelling
 * makes it final. */
static enum attempt_turn after_query(struct attempt *attempt, const struct call_report *report)
{
    if (report->finding != FOUND_UNSUBMITTED || report->step == STEP_CANCEL)
        return query_later(attempt, report);
    if (send_later(attempt, STEP_SUBMIT,
                   after_pause(report, attempt->sends, LONGEST_BETWEEN_SENDS)))
        return ATTEMPT_GOES_ON;
    if (!is_intent(attempt))
        return query_later(attempt, report);
    plan(attempt, STEP_CANCEL, report->now);
    return ATTEMPT_GOES_ON;
}

/* A manager may have failed an attempt that the provider still has in hand. */
static void after_closing(struct attempt *attempt, const struct call_report *report)
{
    bool watch = attempt->state == FAILED && attempt->maybe_sent &&
                 attempt->queries < MOST_QUERIES && report->finding != FOUND_UNSUBMITTED &&
                 report->finding != FOUND_REJECTED;
    plan(attempt, STEP_QUERY,
         watch ? after_pause(report, attempt->queries, LONGEST_WHILE_UNKNOWN) : NONE);
}

enum attempt_turn attempt_advance(struct attempt *attempt, const struct call_report *report)
{
    bool asked = report->finding != FOUND_HELD_BACK && report->finding != FOUND_SHUT_OUT;
    bool taken = report->finding == FOUND_PENDING || report->finding == FOUND_STALLED;
    attempt->queries += asked && report->step == STEP_QUERY;
    if (report->never_resend || taken)
        attempt->sends = MOST_SENDS;
    if (!state_is_open(attempt->state)) {
        after_closing(attempt, report);
        return ATTEMPT_GOES_ON;
    }
    if (!taken)
        return report->step <= STEP_SUBMIT ? after_send(attempt, report)
                                           : after_query(attempt, report);

    attempt->maybe_sent = true;
    if (!attempt->escalated)
        become(attempt, PROCESSING, report->now);
    if (report->finding == FOUND_PENDING || report->step == STEP_CANCEL)
        return query_later(attempt, report);
    plan(attempt, STEP_CANCEL, report->now);
    return ATTEMPT_GOES_ON;
}

void attempt_prompt(struct attempt *attempt, int64_t now)
{
    bool sending = attempt->next_call_at != NONE && attempt->step != STEP_QUERY;
    if (attempt->state == SUCCEEDED || !attempt->maybe_sent || sending)
        return;
    plan(attempt, STEP_QUERY,
         attempt->next_call_at == NONE ? now : MIN(attempt->next_call_at, now));
}
