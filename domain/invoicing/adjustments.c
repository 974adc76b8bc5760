#include "invoicing/adjustments.h"

#include "invoicing/rules.h"
#include "ledger/posting.h"

static struct entry entry_of(const struct adjustment *adjustment)
{
    static const struct entry kinds[] = {
        [ADJUSTMENT_DISCOUNT] = {.kind = ENTRY_DISCOUNT,
                                 .debit = ACCOUNT_DISCOUNTS,
                                 .credit = ACCOUNT_RECEIVABLE},
        [ADJUSTMENT_WRITE_OFF] = {.kind = ENTRY_WRITE_OFF,
                                  .debit = ACCOUNT_WRITE_OFFS,
                                  .credit = ACCOUNT_RECEIVABLE},
        [ADJUSTMENT_FEE] = {.kind = ENTRY_FEE,
                            .debit = ACCOUNT_RECEIVABLE,
                            .credit = ACCOUNT_REVENUE},
    };
    struct entry entry = kinds[adjustment->kind];
    entry.number = adjustment->entry;
    entry.document_id = adjustment->id;
    entry.amount = adjustment->amount;
    entry.occurred_at = adjustment->occurred_at;
    entry.member_id = adjustment->member_id;
    return entry;
}

/* The live invoices first posted after `entry`. A correction stands where its original did. */
static int64_t invoiced_after(struct decision *decision, const struct subscriber *subscriber,
                              int64_t entry)
{
    int64_t sum = 0;
    struct chain invoices = CHAIN(decision, invoice, subscriber->last_invoice_id);
    for (const struct invoice *invoice;
         (invoice = chain_next(&invoices)) != NULL && invoice->entry > entry;)
        if (!id_is_set(invoice->reversal_id) && invoice->first_entry > entry)
            sum = MIN(sum + invoice->amount, BALANCE_LIMIT);
    return sum;
}

/* The oldest such relief has the most charges after it, so it is the only one to try. */
bool relief_became_credit(struct decision *decision, const struct subscriber *subscriber,
                          int64_t entry)
{
    const struct adjustment *relief = NULL;
    int64_t fees = 0;
    int64_t fees_after_relief = 0;
    struct chain adjustments = CHAIN(decision, adjustment, subscriber->last_adjustment_id);
    for (const struct adjustment *later;
         (later = chain_next(&adjustments)) != NULL && later->entry > entry;) {
        if (id_is_set(later->reversal_id))
            continue;
        if (later->kind == ADJUSTMENT_FEE) {
            fees = MIN(fees + later->amount, BALANCE_LIMIT);
        } else {
            relief = later;
            fees_after_relief = fees;
        }
    }
    return relief != NULL &&
           subscriber->balance <
               fees_after_relief + invoiced_after(decision, subscriber, relief->entry);
}

enum problem decide_adjust(struct decision *decision)
{
    const Sanad__Adjust *request = decision->command->adjust;
    struct subscriber *subscriber = FIND(decision, subscriber, id_of(request->subscriber_id));
    if (subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;
    enum adjustment_kind kind = label_value(&adjustment_kind_labels, request->kind);
    if (kind != ADJUSTMENT_FEE && request->amount > subscriber->balance) {
        TELL(&decision->refusal, balance, subscriber->balance);
        return ADJUSTMENT_EXCEEDS_BALANCE;
    }

    struct adjustment *adjustment =
        ADD(decision, adjustment, .id = decision->key, .kind = kind, .amount = request->amount,
            .occurred_at = trusted_time(GIVEN(request, occurred_at, NONE), decision->arrived_at),
            .subscriber_id = subscriber->id, .member_id = decision->member_id,
            .previous_id = subscriber->last_adjustment_id, .reason = request->reason);
    enum problem problem = post_entry(decision, entry_of(adjustment), subscriber);
    if (problem != PROBLEM_NONE)
        return problem;
    adjustment->entry = decision->station->last_entry;
    subscriber->last_adjustment_id = adjustment->id;
    announce(decision, EVENT_ADJUSTMENT_POSTED, adjustment->id, subscriber->id);
    return answer_entry(decision, subscriber, adjustment->amount);
}

enum problem decide_reverse_adjustment(struct decision *decision)
{
    const Sanad__Reverse *request = decision->command->reverse_adjustment;
    struct adjustment *adjustment = FIND(decision, adjustment, id_of(request->id));
    if (adjustment == NULL)
        return ADJUSTMENT_NOT_FOUND;
    if (id_is_set(adjustment->reversal_id))
        return ADJUSTMENT_ALREADY_REVERSED;
    struct subscriber *subscriber = FIND(decision, subscriber, adjustment->subscriber_id);
    if (subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;

    struct undoing undoing = {entry_of(adjustment), ENTRY_ADJUSTMENT_REVERSAL,
                              trusted_time(GIVEN(request, occurred_at, NONE), decision->arrived_at),
                              request->reason};
    enum problem problem = post_reversal(decision, &undoing, subscriber);
    if (problem != PROBLEM_NONE)
        return problem;
    if (adjustment->kind == ADJUSTMENT_FEE &&
        relief_became_credit(decision, subscriber, adjustment->entry))
        return ADJUSTMENT_WOULD_BECOME_CREDIT;
    adjustment->reversal_id = decision->key;
    announce(decision, EVENT_ADJUSTMENT_REVERSED, adjustment->id, subscriber->id);
    return answer_entry(decision, subscriber, adjustment->amount);
}
