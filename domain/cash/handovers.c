#include "cash/rules.h"
#include "ledger/posting.h"

/* It may exceed what has been uploaded so far: late vouchers clear the difference. */
enum problem decide_hand_over(struct decision *decision)
{
    const Sanad__HandOver *request = decision->command->hand_over;
    const struct member *giver = FIND(decision, member, id_of(request->member_id));
    if (giver == NULL)
        return MEMBER_NOT_FOUND;
    if (id_equal(giver->id, decision->member_id))
        return HANDOVER_TO_SELF;

    struct entry entry = {
        .kind = ENTRY_HANDOVER,
        .debit = ACCOUNT_TILL,
        .credit = ACCOUNT_CASH,
        .amount = request->amount,
        .occurred_at = trusted_time(GIVEN(request, occurred_at, NONE), decision->arrived_at),
        .member_id = giver->id,
    };
    enum problem problem = post_entry(decision, entry, NULL);
    if (problem != PROBLEM_NONE)
        return problem;
    (void)ADD(decision, handover, .id = decision->key, .entry = decision->station->last_entry,
              .amount = request->amount, .member_id = giver->id,
              .recorded_by = decision->member_id);
    announce(decision, EVENT_HANDOVER_RECORDED, decision->key, NO_ID);

    Sanad__HandoverAnswer answer = SANAD__HANDOVER_ANSWER__INIT;
    answer.member_id = request->member_id;
    answer.amount = request->amount;
    answer.cash_held = giver->cash;
    return give_answer(decision, &answer.base);
}
