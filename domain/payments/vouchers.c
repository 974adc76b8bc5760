/* Payments that a member takes, in cash or by a transfer they have seen. */
#include "ledger/posting.h"
#include "payments/payments.h"
#include "payments/rules.h"
#include "review/resolving.h"

void prefetch_payment(struct books *books, int64_t station, const Sanad__Command *command)
{
    const Sanad__TakePayment *request = command->take_payment;
    books_peek(books, TABLE_subscriber, (struct row_key){station, id_of(request->subscriber_id)});
    books_peek(books, TABLE_invoice, (struct row_key){station, id_of(request->invoice_id)});
    books_peek(books, TABLE_reference_claim, (struct row_key){station, reference_digest(request)});
}

enum problem decide_take_payment(struct decision *decision)
{
    struct voucher voucher = {decision->command->take_payment, decision->member_id,
                              .arrived_at = decision->arrived_at};
    enum problem problem = PROBLEM_NONE;
    if (voucher.request->has_replaces)
        problem = resolve_by_replacement(decision, &voucher);
    return problem != PROBLEM_NONE ? problem : record_payment(decision, &voucher);
}

enum problem decide_reverse_payment(struct decision *decision)
{
    const Sanad__Reverse *request = decision->command->reverse_payment;
    struct id id = id_of(request->id);
    if (PEEK(decision, provider_payment, id) != NULL)
        return PAYMENT_NEEDS_REFUND;
    return reverse_payment(decision, id,
                           trusted_time(GIVEN(request, occurred_at, NONE), decision->arrived_at),
                           request->reason);
}
