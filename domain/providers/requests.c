/* What members ask of providers. These only record it; payment/dispatcher.c makes the calls. */
#include "api/path.h"
#include "base/text.h"
#include "base/times.h"
#include "providers/attempts.h"
#include "providers/requirements.h"
#include "providers/rules.h"
#include "providers/settlement.h"

static enum problem answer_with_state(struct decision *decision, const struct attempt_rows *rows,
                                      enum provider_state state)
{
    g_autofree char *path = path_fill(PROVIDER_PAYMENT_PATH, rows->payment->id);
    Sanad__ProviderPaymentAnswer answer = SANAD__PROVIDER_PAYMENT_ANSWER__INIT;
    answer.subscriber_id = id_field(&rows->payment->subscriber_id);
    answer.amount = rows->payment->amount;
    answer.provider = label_name(&provider_labels, rows->attempt->provider);
    answer.state = label_name(&provider_state_labels, state);
    answer.provider_reference =
        rows->attempt->state == SUCCEEDED ? (char *)rows->attempt->provider_reference : NULL;
    answer.status_path = path;
    answer.action = state_is_open(state) ? "query" : NULL;
    return give_answer(decision, &answer.base);
}

static enum problem check_account(const struct decision *decision,
                                  const struct provider_account *account, int64_t amount)
{
    const struct station *station = decision->station;
    int64_t units = 0;
    if (account == NULL || account->availability != ENABLED)
        return PROVIDER_NOT_SET_UP;
    if (account->provider == PROVIDER_STRIPE &&
        !stripe_amount(station->currency, (int)station->currency_digits, amount, &units))
        return PROVIDER_AMOUNT_UNSUPPORTED;
    return PROBLEM_NONE;
}

enum problem decide_request_provider_payment(struct decision *decision)
{
    const Sanad__RequestProviderPayment *request = decision->command->request_provider_payment;
    enum provider fallback = label_value(&provider_labels, request->fallback_provider);
    const struct subscriber *subscriber = PEEK(decision, subscriber, id_of(request->subscriber_id));
    bool only_one_open = claim(decision, TABLE_open_payment_claim, id_of(request->subscriber_id));
    const struct provider_account *account =
        find_account(decision, label_value(&provider_labels, request->provider));
    enum problem problem = check_account(decision, account, request->amount);
    if (problem == PROBLEM_NONE && fallback != 0)
        problem = check_account(decision, find_account(decision, fallback), request->amount);
    if (subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;
    if (!only_one_open)
        return PROVIDER_PAYMENT_UNRESOLVED;
    if (problem != PROBLEM_NONE)
        return problem;
    if (!request->allow_credit && request->amount > subscriber->balance) {
        TELL(&decision->refusal, balance, subscriber->balance);
        return PAYMENT_EXCEEDS_BALANCE;
    }

    struct attempt_rows rows;
    rows.payment = ADD(decision, provider_payment, .id = decision->key,
                       .subscriber_id = subscriber->id, .member_id = decision->member_id,
                       .amount = request->amount, .state = RECEIVED, .fallback_provider = fallback,
                       .payment_method = request->payment_method, .customer = request->customer,
                       .payer_phone = request->payer_phone, .created_at = decision->arrived_at,
                       .deadline = decision->arrived_at + account->deadline_seconds * SECOND,
                       .event = announce(decision, EVENT_PROVIDER_PAYMENT_RECEIVED, decision->key,
                                         subscriber->id));
    rows.attempt = start_attempt(decision, rows.payment, account,
                                 (struct attempt){.member_id = decision->member_id});
    return answer_with_state(decision, &rows, RECEIVED);
}

/* Its refund if one is open, and otherwise its charge. */
static bool find_current(struct decision *decision, ProtobufCBinaryData payment_id,
                         struct attempt_rows *rows)
{
    const struct provider_payment *payment = PEEK(decision, provider_payment, id_of(payment_id));
    if (payment == NULL)
        return false;
    bool refunding = find_attempt_rows(decision, payment->refund_id, rows) &&
                     state_is_open(rows->attempt->state);
    return refunding || find_attempt_rows(decision, payment->attempt_id, rows);
}

static enum problem start_refund(struct decision *decision, struct attempt_rows *rows,
                                 const char *reason)
{
    const struct provider_account *account = find_account(decision, rows->attempt->provider);
    if (attempt_is_refund(rows->attempt))
        return PROVIDER_REFUND_UNRESOLVED;
    if (rows->payment->state != SUCCEEDED)
        return rows->payment->state == REFUNDED ? PAYMENT_ALREADY_REVERSED
                                                : PROVIDER_PAYMENT_NOT_TAKEN;
    if (account == NULL)
        return PROVIDER_NOT_SET_UP;
    rows->attempt = start_attempt(decision, rows->payment, account,
                                  (struct attempt){.refund_key = decision->key,
                                                   .member_id = decision->member_id,
                                                   .reason = reason});
    announce(decision, EVENT_PROVIDER_REFUND_REQUESTED, rows->payment->id,
             rows->payment->subscriber_id);
    return PROBLEM_NONE;
}

enum problem decide_refund_provider_payment(struct decision *decision)
{
    const Sanad__RefundProviderPayment *request = decision->command->refund_provider_payment;
    struct attempt_rows rows;
    if (!find_current(decision, request->id, &rows))
        return PROVIDER_PAYMENT_NOT_FOUND;
    enum problem problem = start_refund(decision, &rows, request->reason);
    if (problem != PROBLEM_NONE)
        return problem;
    const struct provider_account *account = find_account(decision, rows.attempt->provider);
    if (account->provider == PROVIDER_MOMO && account->refund_subscription_key.data == NULL)
        return PROVIDER_ACCOUNT_INCOMPLETE;
    return answer_with_state(decision, &rows, RECEIVED);
}

/* "Refunded" settles an unknown refund, or records one that was made directly with the provider. */
static enum problem check_decision(struct decision *decision, struct attempt_rows *rows,
                                   enum managers_outcome outcome, const char *reason)
{
    bool refund = attempt_is_refund(rows->attempt);
    if (outcome == DECIDED_REFUNDED && !refund)
        return start_refund(decision, rows, reason);
    if (outcome == DECIDED_SUCCEEDED && refund)
        return PROVIDER_REFUND_UNRESOLVED;
    bool found_after_all =
        outcome == DECIDED_SUCCEEDED && rows->attempt->state == FAILED && rows->attempt->maybe_sent;
    return rows->attempt->state == OUTCOME_UNKNOWN || found_after_all
               ? PROBLEM_NONE
               : PROVIDER_OUTCOME_NOT_UNKNOWN;
}

/* Whether what the manager saw as unknown, if they say, has since been settled. */
static bool has_moved_on(const struct attempt *attempt, const char *deciding)
{
    return deciding != NULL && (attempt->state != OUTCOME_UNKNOWN ||
                                attempt_is_refund(attempt) != g_str_equal(deciding, "refund"));
}

enum problem decide_provider_outcome(struct decision *decision)
{
    const Sanad__DecideProviderPayment *request = decision->command->decide_provider_payment;
    enum managers_outcome outcome = label_value(&managers_outcome_labels, request->outcome);
    struct attempt_rows rows;
    /* An attempt that another has superseded goes by its own id, which is its review item's. */
    if (!find_current(decision, request->id, &rows) &&
        !find_attempt_rows(decision, id_of(request->id), &rows))
        return PROVIDER_PAYMENT_NOT_FOUND;
    if (has_moved_on(rows.attempt, request->deciding))
        return PROVIDER_OUTCOME_NOT_UNKNOWN;
    enum problem problem = check_decision(decision, &rows, outcome, request->reason);
    if (problem == PROBLEM_NONE && outcome != DECIDED_FAILED)
        problem = settle_success(decision, &rows, text_or_null(request->provider_reference));
    if (problem != PROBLEM_NONE)
        return problem;
    if (outcome == DECIDED_FAILED)
        settle_failure(decision, &rows, "decided_by_manager", false);
    rows.attempt->queries = 0;
    attempt_watch(rows.attempt, decision->arrived_at); /* the provider's answer may differ */
    record_evidence(
        decision, &rows,
        (struct evidence){.source = SOURCE_DECISION,
                          .finding = outcome == DECIDED_FAILED ? FOUND_DECLINED : FOUND_SUCCEEDED,
                          .detail = request->reason});
    return answer_with_state(decision, &rows, rows.payment->state);
}
