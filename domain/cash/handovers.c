#include "cash/rules.h"
#include "ledger/posting.h"

static struct entry entry_of(const struct handover *handover, int64_t occurred_at)
{
    return (struct entry){.kind = ENTRY_HANDOVER,
                          .debit = ACCOUNT_TILL,
                          .credit = ACCOUNT_CASH,
                          .number = handover->entry,
                          .document_id = handover->id,
                          .amount = handover->amount,
                          .occurred_at = occurred_at,
                          .member_id = handover->member_id};
}

static enum problem answer_handover(struct decision *decision, const struct handover *handover)
{
    Sanad__HandoverAnswer answer = SANAD__HANDOVER_ANSWER__INIT;
    answer.member_id = id_field(&handover->member_id);
    answer.amount = handover->amount;
    answer.cash_held = PEEK(decision, member, handover->member_id)->cash;
    return give_answer(decision, &answer.base);
}

/* It may exceed what has been uploaded so far: late vouchers clear the difference. */
enum problem decide_hand_over(struct decision *decision)
{
    const Sanad__HandOver *request = decision->command->hand_over;
    const struct member *giver = PEEK(decision, member, id_of(request->member_id));
    if (giver == NULL)
        return MEMBER_NOT_FOUND;
    if (id_equal(giver->id, decision->member_id))
        return HANDOVER_TO_SELF;

    int64_t occurred_at = trusted_time(GIVEN(request, occurred_at, NONE), decision->arrived_at);
    struct handover *handover =
        ADD(decision, handover, .id = decision->key, .amount = request->amount,
            .member_id = giver->id, .recorded_by = decision->member_id);
    enum problem problem = post_entry(decision, entry_of(handover, occurred_at), NULL);
    if (problem != PROBLEM_NONE)
        return problem;
    handover->entry = decision->station->last_entry;
    (void)ADD(decision, handover_date, .id = handover->id, .occurred_at = occurred_at);
    announce(decision, EVENT_HANDOVER_RECORDED, handover->id, NO_ID);
    return answer_handover(decision, handover);
}

/* The cash goes back from the till to whoever gave it. */
enum problem decide_reverse_handover(struct decision *decision)
{
    const Sanad__Reverse *request = decision->command->reverse_handover;
    struct handover *handover = FIND(decision, handover, id_of(request->id));
    const struct handover_date *date = PEEK(decision, handover_date, id_of(request->id));
    if (handover == NULL || date == NULL)
        return HANDOVER_NOT_FOUND;
    if (id_is_set(handover->reversal_id))
        return HANDOVER_ALREADY_REVERSED;

    struct undoing undoing = {entry_of(handover, date->occurred_at), ENTRY_HANDOVER_REVERSAL,
                              trusted_time(GIVEN(request, occurred_at, NONE), decision->arrived_at),
                              request->reason};
    enum problem problem = post_reversal(decision, &undoing, NULL);
    if (problem != PROBLEM_NONE)
        return problem;
    handover->reversal_id = decision->key;
    announce(decision, EVENT_HANDOVER_REVERSED, handover->id, NO_ID);
    return answer_handover(decision, handover);
}
