#include "payments/payments.h"

#include "base/text.h"
#include "ledger/posting.h"

struct id reference_digest(const Sanad__TakePayment *request)
{
    return text_or_null(request->provider_reference) == NULL
               ? NO_ID
               : text_digest(request->provider, request->provider_reference);
}

static struct entry entry_of(struct arena *arena, const struct payment *payment)
{
    bool cash = payment->method == METHOD_CASH;
    g_autofree char *provider =
        cash || payment->provider == NULL ? NULL : text_folded(payment->provider);
    return (struct entry){.kind = ENTRY_PAYMENT,
                          .debit = cash ? ACCOUNT_CASH : ACCOUNT_CLEARING,
                          .credit = ACCOUNT_RECEIVABLE,
                          .number = payment->entry,
                          .document_id = payment->id,
                          .amount = payment->amount,
                          .occurred_at = payment->received_at,
                          .member_id = payment->member_id,
                          .provider = arena_text(arena, provider)};
}

static const struct invoice *newest_live_invoice(struct decision *decision,
                                                 const struct subscriber *subscriber)
{
    struct chain invoices = CHAIN(decision, invoice, subscriber->last_invoice_id);
    const struct invoice *invoice = chain_next(&invoices);
    while (invoice != NULL && id_is_set(invoice->reversal_id))
        invoice = chain_next(&invoices);
    return invoice;
}

/* Of the newest live invoice: the balance, less the live fees posted after it. */
static int64_t remaining_on(struct decision *decision, const struct subscriber *subscriber,
                            const struct invoice *invoice)
{
    int64_t remaining = subscriber->balance;
    struct chain adjustments = CHAIN(decision, adjustment, subscriber->last_adjustment_id);
    for (const struct adjustment *later; remaining > 0 &&
                                         (later = chain_next(&adjustments)) != NULL &&
                                         later->entry > invoice->entry;)
        if (later->kind == ADJUSTMENT_FEE && !id_is_set(later->reversal_id))
            remaining -= later->amount;
    return MAX(remaining, 0);
}

static enum problem check_invoice(struct decision *decision, const Sanad__TakePayment *request,
                                  const struct subscriber *subscriber,
                                  const struct invoice *invoice)
{
    if (id_is_set(invoice->reversal_id))
        return INVOICE_VOID;
    const struct invoice *newest = newest_live_invoice(decision, subscriber);
    if (newest != NULL && !id_equal(newest->id, invoice->id)) {
        TELL_ID(&decision->refusal, carried_into, newest->id);
        return INVOICE_CARRIED_FORWARD;
    }
    if (request->allow_credit)
        return PROBLEM_NONE;
    int64_t remaining = remaining_on(decision, subscriber, invoice);
    if (request->amount <= remaining)
        return PROBLEM_NONE;
    TELL(&decision->refusal, remaining, remaining);
    return PAYMENT_EXCEEDS_REMAINING;
}

/* A payment that was settled before its provider named it has its reference only on the attempt. */
static bool provider_took(struct decision *decision, const Sanad__TakePayment *request,
                          struct id reference)
{
    if (label_value(&provider_labels, request->provider) == 0)
        return false;
    const struct attempt_reference *known = PEEK(decision, attempt_reference, reference);
    const struct attempt *attempt =
        known == NULL ? NULL : PEEK(decision, attempt, known->attempt_id);
    if (attempt == NULL || attempt->state != SUCCEEDED || id_is_set(attempt->refund_key))
        return false;
    const struct payment *payment = PEEK(decision, payment, attempt->payment_id);
    return payment != NULL && !id_is_set(payment->reversal_id);
}

/* The order of these checks is public: a resend must meet the same one first. */
static enum problem check_payment(struct decision *decision, const struct voucher *voucher,
                                  const struct subscriber *subscriber, struct id reference)
{
    const Sanad__TakePayment *request = voucher->request;
    const struct invoice *invoice = PEEK(decision, invoice, id_of(request->invoice_id));
    if (request->has_invoice_id &&
        (invoice == NULL || !id_equal(invoice->subscriber_id, subscriber->id)))
        return INVOICE_NOT_FOUND;
    if (!claim(decision, TABLE_reference_claim, reference) ||
        (!voucher->from_provider && provider_took(decision, request, reference)))
        return PAYMENT_REFERENCE_DUPLICATE;
    enum problem problem =
        invoice == NULL ? PROBLEM_NONE : check_invoice(decision, request, subscriber, invoice);
    if (problem != PROBLEM_NONE || request->allow_credit || request->amount <= subscriber->balance)
        return problem;
    TELL(&decision->refusal, balance, subscriber->balance);
    return PAYMENT_EXCEEDS_BALANCE;
}

static enum problem answer_payment(struct decision *decision, const struct payment *payment,
                                   const struct subscriber *subscriber)
{
    Sanad__PaymentAnswer answer = SANAD__PAYMENT_ANSWER__INIT;
    answer.subscriber_id = id_field(&subscriber->id);
    answer.amount = payment->amount;
    answer.method = label_name(&payment_method_labels, payment->method);
    answer.balance = subscriber->balance;
    answer.received_at = payment->received_at;
    return give_answer(decision, &answer.base);
}

enum problem record_payment(struct decision *decision, const struct voucher *voucher)
{
    const Sanad__TakePayment *request = voucher->request;
    struct subscriber *subscriber = FIND(decision, subscriber, id_of(request->subscriber_id));
    if (subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;
    struct id reference = reference_digest(request);
    enum problem problem = check_payment(decision, voucher, subscriber, reference);
    if (problem != PROBLEM_NONE)
        return problem;

    struct payment *payment = ADD(
        decision, payment, .id = decision->key, .subscriber_id = subscriber->id,
        .member_id = voucher->member_id, .invoice_id = id_of(request->invoice_id),
        .amount = request->amount, .method = label_value(&payment_method_labels, request->method),
        .received_at = trusted_time(GIVEN(request, received_at, NONE), voucher->arrived_at),
        .voucher_number = GIVEN(request, voucher_number, NONE), .replaces = voucher->replaces,
        .provider = text_or_null(request->provider),
        .provider_reference = text_or_null(request->provider_reference),
        .reference_digest = reference);
    problem = post_entry(decision, entry_of(decision->arena, payment), subscriber);
    if (problem != PROBLEM_NONE)
        return problem;
    payment->entry = decision->station->last_entry;
    announce_by_sms(decision, EVENT_PAYMENT_RECEIVED, payment->id, subscriber, payment->amount);
    return answer_payment(decision, payment, subscriber);
}

enum problem reverse_payment(struct decision *decision, struct id id, int64_t occurred_at,
                             const char *reason)
{
    struct payment *payment = FIND(decision, payment, id);
    if (payment == NULL)
        return PAYMENT_NOT_FOUND;
    if (id_is_set(payment->reversal_id))
        return PAYMENT_ALREADY_REVERSED;
    struct subscriber *subscriber = FIND(decision, subscriber, payment->subscriber_id);
    if (subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;

    struct undoing undoing = {entry_of(decision->arena, payment), ENTRY_REVERSAL, occurred_at,
                              reason};
    enum problem problem = post_reversal(decision, &undoing, subscriber);
    if (problem != PROBLEM_NONE)
        return problem;
    payment->reversal_id = decision->key;
    release(decision, TABLE_reference_claim, payment->reference_digest);
    announce_by_sms(decision, EVENT_PAYMENT_REVERSED, payment->id, subscriber, payment->amount);
    return answer_entry(decision, subscriber, payment->amount);
}
