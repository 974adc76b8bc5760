/* One voucher can be refused several times, each entry naming the last with `replaces`. It must
 * reach the books at most once, so the first refusal records that it has. */
#include "review/resolving.h"

#include "review/refusals.h"
#include "review/rules.h"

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

/* Notes that the command's payment is this voucher, and closes its other refusals. One that was
 * dismissed keeps its reason, and does not stand in the way. */
static enum problem settle_voucher(struct decision *decision, const struct refusal *refusal,
                                   struct voucher *voucher)
{
    if (refusal->payment.data == NULL)
        return REVIEW_NOT_A_PAYMENT;
    struct refusal *first = FIND(decision, refusal, refusal->first_id);
    if (first == NULL)
        return REVIEW_ITEM_NOT_FOUND;
    if (id_is_set(first->payment_id))
        return REVIEW_ALREADY_RESOLVED;
    first->payment_id = decision->key;
    voucher->replaces = first->id;
    voucher->member_id = first->member_id;
    if (first->resolution == 0)
        resolve(decision, first, RESOLUTION_REPLACED, NULL);
    struct chain others = CHAIN(decision, refusal, first->latest_id);
    for (const struct refusal *other; (other = chain_next(&others)) != NULL;)
        if (other->resolution == 0)
            resolve(decision, FIND(decision, refusal, other->id), RESOLUTION_REPLACED, NULL);
    return PROBLEM_NONE;
}

enum problem resolve_by_replacement(struct decision *decision, struct voucher *voucher)
{
    const struct refusal *refusal = PEEK(decision, refusal, id_of(voucher->request->replaces));
    if (refusal == NULL || !id_equal(refusal->member_id, decision->member_id))
        return REVIEW_ITEM_NOT_FOUND;
    return settle_voucher(decision, refusal, voucher);
}

/* Posting a mistyped entry would shut out its correction, so that has to be dismissed first. */
static bool has_later_open_entry(struct decision *decision, const struct refusal *refusal)
{
    const struct refusal *first = PEEK(decision, refusal, refusal->first_id);
    if (first == NULL || id_is_set(first->payment_id))
        return false;
    struct chain entries = CHAIN(decision, refusal, first->latest_id);
    for (const struct refusal *later;
         (later = chain_next(&entries)) != NULL && !id_equal(later->id, refusal->id);)
        if (later->resolution == 0)
            return true;
    return false;
}

/* To the account, with any excess as credit, and the cash to the collector who took it. */
static enum problem post_refused(struct decision *decision, const Sanad__Resolve *request,
                                 struct refusal *refusal, Sanad__ResolutionAnswer *answer)
{
    if (has_later_open_entry(decision, refusal))
        return REVIEW_ENTERED_AGAIN;
    struct voucher voucher = {.arrived_at = refusal->arrived_at};
    resolve(decision, refusal, RESOLUTION_POSTED, request->reason);
    enum problem problem = settle_voucher(decision, refusal, &voucher);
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

    voucher.request = payment;
    problem = record_payment(decision, &voucher);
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
    /* Dismissing an unknown outcome must not pass for deciding that it failed. */
    if (g_str_equal(refusal->operation, PROVIDER_REVIEW) &&
        PEEK(decision, attempt, refusal->id) != NULL)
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
