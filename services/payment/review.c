/* One voucher can be refused several times, each entry naming the last with `replaces`. It must
 * reach the books at most once, so the first refusal records that it has. */
#include "payment/review.h"

#include "books/payments.h"
#include "books/refusals.h"
#include "payment/rules.h"

static void resolve(struct decision *decision, struct refusal *refusal, enum resolution resolution,
                    const char *reason)
{
    refusal->resolution = resolution;
    refusal->resolution_id = decision->key;
    refusal->resolved_by = decision->member_id;
    refusal->resolved_at = decision->arrived_at;
    refusal->reason = reason;
    announce(decision, EVENT_REVIEW_RESOLVED, refusal->id, NO_ID);
}

/* A dismissal does not stand in the way: the collector may still enter the voucher rightly. */
static enum problem settle_voucher(struct decision *decision, struct refusal *refusal,
                                   enum resolution resolution, const char *reason)
{
    if (refusal->payment.data == NULL)
        return REVIEW_NOT_A_PAYMENT;
    struct refusal *first = FIND(decision, refusal, refusal->first_id);
    if (first == NULL)
        return REVIEW_ITEM_NOT_FOUND;
    if (first->resolution == RESOLUTION_POSTED || first->resolution == RESOLUTION_REPLACED)
        return REVIEW_ALREADY_RESOLVED;
    resolve(decision, refusal, resolution, reason);
    if (first != refusal)
        resolve(decision, first, RESOLUTION_REPLACED, reason);
    return PROBLEM_NONE;
}

enum problem resolve_by_replacement(struct decision *decision, const Sanad__TakePayment *request,
                                    struct id *first_id)
{
    const struct refusal *refusal = replaced_refusal(decision, request);
    if (refusal == NULL)
        return REVIEW_ITEM_NOT_FOUND;
    *first_id = refusal->first_id;
    return settle_voucher(decision, FIND(decision, refusal, refusal->id), RESOLUTION_REPLACED,
                          NULL);
}

/* To the account, with any excess as credit, and the cash to the collector who took it. */
static enum problem post_refused(struct decision *decision, const Sanad__Resolve *request,
                                 struct refusal *refusal, Sanad__ResolutionAnswer *answer)
{
    enum problem problem = settle_voucher(decision, refusal, RESOLUTION_POSTED, request->reason);
    if (problem != PROBLEM_NONE)
        return problem;
    Sanad__TakePayment *payment =
        arena_unpack(decision->arena, &sanad__take_payment__descriptor, refusal->payment);
    if (payment == NULL)
        return REVIEW_NOT_A_PAYMENT;
    payment->has_invoice_id = false;
    payment->invoice_id = (ProtobufCBinaryData){0};
    payment->allow_credit = true;
    payment->subscriber_id = GIVEN(request, subscriber_id, payment->subscriber_id);
    if (request->provider_reference != NULL)
        payment->provider_reference = request->provider_reference;

    problem = record_payment(decision, &(struct voucher){payment, refusal->member_id,
                                                         refusal->arrived_at, refusal->first_id});
    if (problem != PROBLEM_NONE)
        return problem;
    TELL_ID(answer, payment_id, decision->key);
    TELL(answer, balance, PEEK(decision, subscriber, id_of(payment->subscriber_id))->balance);
    return PROBLEM_NONE;
}

enum problem decide_resolve(struct decision *decision)
{
    const Sanad__Resolve *request = decision->command->resolve;
    struct refusal *refusal = FIND(decision, refusal, id_of(request->id));
    if (refusal == NULL)
        return REVIEW_ITEM_NOT_FOUND;
    if (refusal->resolution != 0)
        return REVIEW_ALREADY_RESOLVED;
    if (PEEK(decision, attempt, refusal->id) != NULL) /* a dismissal must not pass for a failure */
        return REVIEW_AWAITS_DECISION;

    Sanad__ResolutionAnswer answer = SANAD__RESOLUTION_ANSWER__INIT;
    enum problem problem = PROBLEM_NONE;
    if (label_value(&review_decision_labels, request->decision) == DECISION_POST)
        problem = post_refused(decision, request, refusal, &answer);
    else
        resolve(decision, refusal, RESOLUTION_DISMISSED, request->reason);
    if (problem != PROBLEM_NONE)
        return problem;
    answer.resolution = label_name(&resolution_labels, refusal->resolution);
    return give_answer(decision, &answer.base);
}
