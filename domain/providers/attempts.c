#include "providers/attempts.h"

#include "base/backoff.h"
#include "base/times.h"
#include "books/rows.h"

#define FIRST_PAUSE (250 * MILLISECOND)
#define LONGEST_BETWEEN_SENDS (8 * SECOND)
#define LONGEST_WHILE_PENDING (30 * SECOND) /* the payer is waiting for the result */
#define LONGEST_WHILE_UNKNOWN (900 * SECOND)
#define BETWEEN_QUERIES_IN_REVIEW (21600 * SECOND)
#define BETWEEN_PROMPTS (5 * SECOND)

bool state_may_become(enum provider_state from, enum provider_state to)
{
    /* clang-format off */
    static const bool allowed[provider_state_COUNT][provider_state_COUNT] = {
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

static bool was_made(const struct call_report *report)
{
    return report->finding != FOUND_HELD_BACK && report->finding != FOUND_SHUT_OUT;
}

/* A call that was held back counts as neither a send nor a query, but must still back off. */
static int64_t pause_for(const struct attempt *attempt, const struct call_report *report,
                         int64_t failures, int64_t longest)
{
    return backoff_by(report->jitter_seed, was_made(report) ? failures : attempt->calls,
                      FIRST_PAUSE, longest);
}

static void plan(struct attempt *attempt, enum provider_step step, int64_t when)
{
    attempt->step = step;
    attempt->next_call_at = when;
}

static int64_t after(const struct call_report *report, int64_t pause)
{
    return report->now + MAX(pause, report->retry_after);
}

/* Running out of queries or of time brings in a manager. It never fails the attempt. */
static enum attempt_progress query_later(struct attempt *attempt, const struct call_report *report)
{
    bool overdue = after(report, 0) >= attempt->escalate_at || attempt->queries >= MOST_QUERIES;
    if (!overdue) {
        int64_t longest =
            attempt->state == PROCESSING ? LONGEST_WHILE_PENDING : LONGEST_WHILE_UNKNOWN;
        int64_t when = after(report, pause_for(attempt, report, attempt->queries + 1, longest));
        plan(attempt, STEP_QUERY, MIN(when, attempt->escalate_at));
        return ATTEMPT_GOES_ON;
    }
    become(attempt, OUTCOME_UNKNOWN, report->now);
    plan(attempt, STEP_QUERY, after(report, BETWEEN_QUERIES_IN_REVIEW));
    return attempt->escalated ? ATTEMPT_GOES_ON : ATTEMPT_ESCALATES;
}

static bool may_send(const struct attempt *attempt, int64_t when)
{
    return attempt->sends < MOST_SENDS && when < attempt->deadline;
}

/* Always under the same key, so the provider acts once however many arrive. */
static bool send_again(struct attempt *attempt, enum provider_step step,
                       const struct call_report *report)
{
    int64_t when = after(report, pause_for(attempt, report, attempt->sends, LONGEST_BETWEEN_SENDS));
    if (!may_send(attempt, when))
        return false;
    plan(attempt, step, when);
    return true;
}

static enum attempt_progress stop_sending(struct attempt *attempt, const struct call_report *report)
{
    return attempt->maybe_sent ? query_later(attempt, report) : ATTEMPT_NEVER_TAKEN;
}

static enum attempt_progress after_send(struct attempt *attempt, const struct call_report *report)
{
    enum finding finding = report->finding;
    if (finding == FOUND_UNSUBMITTED && report->step == STEP_PREPARE) {
        /* next_call_at stays, so that under a backlog this intent is confirmed before later ones
         * are prepared. */
        attempt->step = STEP_SUBMIT;
        attempt->sends = 0;
        return may_send(attempt, report->now) ? ATTEMPT_GOES_ON : stop_sending(attempt, report);
    }
    attempt->sends =
        finding == FOUND_REJECTED ? MOST_SENDS : MIN(attempt->sends + was_made(report), MOST_SENDS);
    if (report->step == STEP_SUBMIT &&
        (finding == FOUND_NO_ANSWER || finding == FOUND_UNSUBMITTED)) {
        attempt->maybe_sent = true;
        become(attempt, OUTCOME_UNKNOWN, report->now);
        return query_later(attempt, report); /* before anything else */
    }
    bool again = finding != FOUND_SHUT_OUT && send_again(attempt, report->step, report);
    return again ? ATTEMPT_GOES_ON : stop_sending(attempt, report);
}

/* An unconfirmed intent is not a failure yet, since our confirmation may still be on its way. Only
 * cancelling it makes that final. */
static bool needs_cancelling(const struct attempt *attempt, const struct call_report *report)
{
    return is_intent(attempt) && report->step != STEP_CANCEL &&
           (report->finding == FOUND_UNSUBMITTED || report->finding == FOUND_STALLED);
}

static enum attempt_progress cancel_or_query(struct attempt *attempt,
                                             const struct call_report *report)
{
    if (!needs_cancelling(attempt, report))
        return query_later(attempt, report);
    plan(attempt, STEP_CANCEL, report->now);
    return ATTEMPT_GOES_ON;
}

static enum attempt_progress after_query(struct attempt *attempt, const struct call_report *report)
{
    bool resent = report->step == STEP_QUERY && report->finding == FOUND_UNSUBMITTED &&
                  send_again(attempt, STEP_SUBMIT, report);
    return resent ? ATTEMPT_GOES_ON : cancel_or_query(attempt, report);
}

/* A closed attempt is called again only while attempt_watch is in effect. */
static void after_closing(struct attempt *attempt, const struct call_report *report)
{
    int64_t pause = pause_for(attempt, report, attempt->queries, LONGEST_WHILE_UNKNOWN);
    if (attempt->next_call_at == NONE || attempt->queries >= MOST_QUERIES)
        attempt->next_call_at = NONE;
    else if (needs_cancelling(attempt, report))
        plan(attempt, STEP_CANCEL, report->now);
    else
        plan(attempt, STEP_QUERY, after(report, pause));
}

static enum attempt_progress follow_report(struct attempt *attempt,
                                           const struct call_report *report)
{
    bool taken = report->finding == FOUND_PENDING || report->finding == FOUND_STALLED;
    attempt->queries += was_made(report) && report->step == STEP_QUERY;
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
    return cancel_or_query(attempt, report);
}

void attempt_watch(struct attempt *attempt, int64_t now)
{
    bool sending = attempt->next_call_at != NONE && attempt->step != STEP_QUERY;
    if (!attempt->maybe_sent || sending)
        return;
    plan(attempt, STEP_QUERY,
         attempt->next_call_at == NONE ? now : MIN(attempt->next_call_at, now));
}

static bool is_confirmed(const struct attempt *attempt)
{
    return attempt->state == SUCCEEDED && attempt->next_call_at == NONE;
}

enum attempt_progress attempt_advance(struct attempt *attempt, const struct call_report *report)
{
    enum attempt_progress progress = follow_report(attempt, report);
    /* A call that began before a hint's query was due may have missed the news, so query again. */
    bool owed =
        attempt->prompted_at != NONE && attempt->prompted_at > report->now - report->duration;
    if (owed && !is_confirmed(attempt))
        attempt_watch(attempt, MAX(attempt->prompted_at, report->now));
    return progress;
}

/* Nothing signs MoMo's callbacks, so a flood of them must not become a flood of queries. One that
 * comes too soon is put off, never dropped: it may be the one that tells of the payment. */
void attempt_prompt(struct attempt *attempt, int64_t now)
{
    if (is_confirmed(attempt))
        return;
    if (attempt->prompted_at == NONE)
        attempt->prompted_at = now;
    else if (attempt->prompted_at < now)
        attempt->prompted_at = MAX(now, attempt->prompted_at + BETWEEN_PROMPTS);
    attempt_watch(attempt, attempt->prompted_at);
}
