#include "providers/evidence.h"

#include "base/times.h"
#include "core/decimal.h"
#include "providers/attempts.h"
#include "providers/settlement.h"

static bool is_the_amount_asked(const struct decision *decision, const Sanad__Evidence *evidence,
                                const struct case_file *file)
{
    const int scale = 6; /* finer than any currency, so nothing is refused for its decimals */
    int64_t reported = 0;
    int64_t per_minor_unit = power_of_ten(scale - (int)decision->station->currency_digits);
    return evidence->reported_amount != NULL && evidence->currency != NULL &&
           g_ascii_strcasecmp(evidence->currency, decision->station->currency) == 0 &&
           decimal_parse(evidence->reported_amount, scale, &reported) == DECIMAL_OK &&
           reported % per_minor_unit == 0 && reported / per_minor_unit == file->payment->amount;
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
                     const struct case_file *file, enum finding finding)
{
    struct call_report report = {.step = label_value(&provider_step_labels, evidence->step),
                                 .finding = finding,
                                 .now = decision->arrived_at,
                                 .duration = evidence->duration_ms * MILLISECOND,
                                 .retry_after = evidence->retry_after_ms * MILLISECOND,
                                 .never_resend = evidence->never_resend,
                                 .luck = id_hash(&decision->key)};
    if (finding == FOUND_STALLED && file->attempt->failure == NULL)
        file->attempt->failure = evidence->detail; /* the cancellation will not repeat it */
    if (finding == FOUND_UNSUBMITTED || finding == FOUND_STALLED || finding == FOUND_PENDING)
        note_reference(file->attempt, evidence->provider_reference);

    bool unconfirmed = file->attempt->state == SUCCEEDED && file->attempt->next_call_at != NONE;
    enum attempt_turn turn = attempt_advance(file->attempt, &report);
    if (unconfirmed && file->attempt->next_call_at == NONE)
        flag_for_review(decision, file, PROVIDER_OUTCOME_OVERDUE);
    if (turn == ATTEMPT_NEVER_TAKEN)
        settle_failure(decision, file,
                       finding == FOUND_REJECTED ? evidence->detail : "provider_unavailable", true);
    if (turn == ATTEMPT_ESCALATES)
        escalate(decision, file, PROVIDER_OUTCOME_OVERDUE);
    follow_attempt(decision, file);
}

/* The provider took something, but not what was asked. Only a manager can say what that means. */
static void doubt(struct decision *decision, const Sanad__Evidence *evidence,
                  const struct case_file *file)
{
    if (!state_is_open(file->attempt->state)) {
        file->attempt->next_call_at = NONE;
        flag_for_review(decision, file, PROVIDER_AMOUNT_MISMATCH);
        return;
    }
    file->attempt->maybe_sent = true;
    file->attempt->sends = MOST_SENDS;
    file->attempt->escalate_at = MIN(file->attempt->escalate_at, decision->arrived_at);
    const struct refusal *item = PEEK(decision, refusal, file->attempt->id);
    if (item != NULL && problem_named(item->code) != PROVIDER_AMOUNT_MISMATCH)
        flag_for_review(decision, file, PROVIDER_AMOUNT_MISMATCH);
    escalate(decision, file, PROVIDER_AMOUNT_MISMATCH);
    schedule(decision, evidence, file, FOUND_PENDING);
}

/* A refund can fail after it has succeeded, so once it has failed, news of success may be stale. */
static bool may_be_overtaken(const Sanad__Evidence *evidence, const struct attempt *attempt)
{
    return attempt_is_refund(attempt) && attempt->state == FAILED &&
           label_value(&provider_step_labels, evidence->step) != STEP_QUERY;
}

static enum problem weigh_success(struct decision *decision, const Sanad__Evidence *evidence,
                                  const struct case_file *file)
{
    if (!is_the_amount_asked(decision, evidence, file)) {
        if (!evidence->has_call)
            return PROVIDER_AMOUNT_MISMATCH;
        doubt(decision, evidence, file);
    } else if (may_be_overtaken(evidence, file->attempt)) {
        file->attempt->maybe_sent = true;
        attempt_watch(file->attempt, decision->arrived_at);
    } else {
        return settle_success(decision, file, evidence->provider_reference);
    }
    return PROBLEM_NONE;
}

static bool is_due(const Sanad__Evidence *evidence, const struct attempt *attempt)
{
    return evidence->has_call && evidence->call == attempt->calls + 1;
}

/* A fact counts whenever it comes. Anything less counts only from the call that was due. */
static enum problem weigh(struct decision *decision, const Sanad__Evidence *evidence,
                          const struct case_file *file, enum finding finding)
{
    bool due = is_due(evidence, file->attempt);
    file->attempt->calls += due;
    if (finding == FOUND_SUCCEEDED)
        return weigh_success(decision, evidence, file);
    if (finding == FOUND_DECLINED)
        settle_failure(decision, file, evidence->detail, true);
    else if (finding == FOUND_HINT)
        attempt_prompt(file->attempt, decision->arrived_at);
    else if (due)
        schedule(decision, evidence, file, finding);
    return PROBLEM_NONE;
}

static const char *detail_of(const struct decision *decision, const Sanad__Evidence *evidence,
                             const struct case_file *file, enum finding finding)
{
    if (finding != FOUND_SUCCEEDED || is_the_amount_asked(decision, evidence, file))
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
    struct case_file file;
    if (!find_case(decision, id_of(evidence->attempt_id), &file) ||
        !is_about(evidence, file.attempt))
        return PROVIDER_NOTICE_UNMATCHED;
    if (finding == FOUND_NO_ANSWER && !is_due(evidence, file.attempt))
        return give_answer(decision, &answer.base); /* its own report was late, not lost */
    enum problem problem = weigh(decision, evidence, &file, finding);
    if (problem != PROBLEM_NONE)
        return problem;

    keep_evidence(decision, &file,
                  (struct evidence){.source = evidence->has_call ? SOURCE_CALL : SOURCE_NOTICE,
                                    .finding = finding,
                                    .step = label_value(&provider_step_labels, evidence->step),
                                    .detail = detail_of(decision, evidence, &file, finding),
                                    .duration_ms = evidence->duration_ms,
                                    .breaker = evidence->breaker,
                                    .notice = evidence->notice});
    answer.state = label_name(&provider_state_labels, file.attempt->state);
    return give_answer(decision, &answer.base);
}
