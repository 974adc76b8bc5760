#include "providers/evidence.h"

#include "base/times.h"
#include "core/decimal.h"
#include "providers/attempts.h"
#include "providers/settlement.h"

static bool is_the_amount_asked(const struct decision *decision, const Sanad__Evidence *evidence,
                                const struct attempt_rows *rows)
{
    const int scale = 6; /* finer than any currency, so nothing is refused for its decimals */
    int64_t reported = 0;
    int64_t per_minor_unit = power_of_ten(scale - (int)decision->station->currency_digits);
    return evidence->reported_amount != NULL && evidence->currency != NULL &&
           g_ascii_strcasecmp(evidence->currency, decision->station->currency) == 0 &&
           decimal_parse(evidence->reported_amount, scale, &reported) == DECIMAL_OK &&
           reported % per_minor_unit == 0 && reported / per_minor_unit == rows->payment->amount;
}

/* Anyone with the Stripe account can put our id on an object of their own. */
static bool is_about(const Sanad__Evidence *evidence, const struct attempt *attempt)
{
    return attempt->provider == label_value(&provider_labels, evidence->provider) &&
           (evidence->has_call || evidence->provider_reference == NULL ||
            attempt->provider_reference == NULL ||
            g_str_equal(evidence->provider_reference, attempt->provider_reference));
}

static void schedule(struct decision *decision, const Sanad__Evidence *evidence,
                     const struct attempt_rows *rows, enum finding finding)
{
    struct call_report report = {.step = label_value(&provider_step_labels, evidence->step),
                                 .finding = finding,
                                 .now = decision->arrived_at,
                                 .duration = evidence->duration_ms * MILLISECOND,
                                 .retry_after = evidence->retry_after_ms * MILLISECOND,
                                 .never_resend = evidence->never_resend,
                                 .jitter_seed = id_hash(&decision->key)};
    if (finding == FOUND_STALLED && rows->attempt->failure == NULL)
        rows->attempt->failure = evidence->detail; /* the cancellation will not repeat it */
    if (finding == FOUND_UNSUBMITTED || finding == FOUND_STALLED || finding == FOUND_PENDING)
        note_reference(rows->attempt, evidence->provider_reference);

    bool unconfirmed = rows->attempt->state == SUCCEEDED && rows->attempt->next_call_at != NONE;
    enum attempt_progress progress = attempt_advance(rows->attempt, &report);
    if (unconfirmed && rows->attempt->next_call_at == NONE)
        flag_for_review(decision, rows, PROVIDER_OUTCOME_OVERDUE);
    if (progress == ATTEMPT_NEVER_TAKEN)
        settle_failure(decision, rows,
                       finding == FOUND_REJECTED ? evidence->detail : "provider_unavailable", true);
    if (progress == ATTEMPT_ESCALATES)
        escalate(decision, rows, PROVIDER_OUTCOME_OVERDUE);
    follow_attempt(decision, rows);
}

/* The provider took something, but not what was asked. Only a manager can say what that means. */
static void escalate_wrong_amount(struct decision *decision, const Sanad__Evidence *evidence,
                                  const struct attempt_rows *rows)
{
    if (!state_is_open(rows->attempt->state)) {
        rows->attempt->next_call_at = NONE;
        flag_for_review(decision, rows, PROVIDER_AMOUNT_MISMATCH);
        return;
    }
    rows->attempt->maybe_sent = true;
    rows->attempt->sends = MOST_SENDS;
    rows->attempt->escalate_at = MIN(rows->attempt->escalate_at, decision->arrived_at);
    const struct refusal *item = PEEK(decision, refusal, rows->attempt->id);
    if (item != NULL && problem_named(item->code) != PROVIDER_AMOUNT_MISMATCH)
        flag_for_review(decision, rows, PROVIDER_AMOUNT_MISMATCH);
    escalate(decision, rows, PROVIDER_AMOUNT_MISMATCH);
    schedule(decision, evidence, rows, FOUND_PENDING);
}

/* A refund can fail after it has succeeded, so once it has failed, news of success may be stale. */
static bool may_be_stale(const Sanad__Evidence *evidence, const struct attempt *attempt)
{
    return attempt_is_refund(attempt) && attempt->state == FAILED &&
           label_value(&provider_step_labels, evidence->step) != STEP_QUERY;
}

static enum problem apply_success(struct decision *decision, const Sanad__Evidence *evidence,
                                  const struct attempt_rows *rows)
{
    if (!is_the_amount_asked(decision, evidence, rows)) {
        if (!evidence->has_call)
            return PROVIDER_AMOUNT_MISMATCH;
        escalate_wrong_amount(decision, evidence, rows);
    } else if (may_be_stale(evidence, rows->attempt)) {
        rows->attempt->maybe_sent = true;
        attempt_watch(rows->attempt, decision->arrived_at);
    } else {
        return settle_success(decision, rows, evidence->provider_reference);
    }
    return PROBLEM_NONE;
}

static bool is_due(const Sanad__Evidence *evidence, const struct attempt *attempt)
{
    return evidence->has_call && evidence->call == attempt->calls + 1;
}

/* A success, a decline or a hint applies whenever it arrives. Any other finding applies only if it
 * is from the call that was due. */
static enum problem apply_finding(struct decision *decision, const Sanad__Evidence *evidence,
                                  const struct attempt_rows *rows, enum finding finding)
{
    bool due = is_due(evidence, rows->attempt);
    rows->attempt->calls += due;
    if (finding == FOUND_SUCCEEDED)
        return apply_success(decision, evidence, rows);
    if (finding == FOUND_DECLINED)
        settle_failure(decision, rows, evidence->detail, true);
    else if (finding == FOUND_HINT)
        attempt_prompt(rows->attempt, decision->arrived_at);
    else if (due)
        schedule(decision, evidence, rows, finding);
    return PROBLEM_NONE;
}

static const char *detail_of(const struct decision *decision, const Sanad__Evidence *evidence,
                             const struct attempt_rows *rows, enum finding finding)
{
    if (finding != FOUND_SUCCEEDED || is_the_amount_asked(decision, evidence, rows))
        return evidence->detail;
    g_autofree char *taken =
        g_strjoin(" ", "took", evidence->reported_amount, evidence->currency, NULL);
    return arena_text(decision->arena, taken);
}

/* A refusal here puts the notice in the review queue, and changes nothing else. */
enum problem decide_evidence(struct decision *decision)
{
    const Sanad__Evidence *evidence = (const Sanad__Evidence *)command_body(decision->command);
    enum finding finding = label_value(&finding_labels, evidence->finding);
    Sanad__EvidenceAnswer answer = SANAD__EVIDENCE_ANSWER__INIT;
    if (finding == FOUND_IRRELEVANT)
        return give_answer(decision, &answer.base);
    if (finding == FOUND_UNEXPECTED)
        return PROVIDER_NOTICE_UNEXPECTED;
    struct attempt_rows rows;
    if (!find_attempt_rows(decision, id_of(evidence->attempt_id), &rows) ||
        !is_about(evidence, rows.attempt))
        return PROVIDER_NOTICE_UNMATCHED;
    if (finding == FOUND_NO_ANSWER && !is_due(evidence, rows.attempt))
        return give_answer(decision, &answer.base); /* its own report was late, not lost */
    enum problem problem = apply_finding(decision, evidence, &rows, finding);
    if (problem != PROBLEM_NONE)
        return problem;

    record_evidence(decision, &rows,
                    (struct evidence){.source = evidence->has_call ? SOURCE_CALL : SOURCE_NOTICE,
                                      .finding = finding,
                                      .step = label_value(&provider_step_labels, evidence->step),
                                      .detail = detail_of(decision, evidence, &rows, finding),
                                      .duration_ms = evidence->duration_ms,
                                      .breaker = evidence->breaker,
                                      .notice = evidence->notice});
    answer.state = label_name(&provider_state_labels, rows.attempt->state);
    return give_answer(decision, &answer.base);
}
