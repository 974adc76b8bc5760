#include "ledger/posting.h"

#include "base/times.h"

int64_t trusted_time(int64_t given, int64_t arrived_at)
{
    return given < YEAR_2000 || given > arrived_at ? arrived_at : given;
}

int64_t effective_time(const struct station *station, int64_t occurred_at)
{
    return MAX(occurred_at, station->closed_until);
}

static bool touches(const struct entry *entry, enum account account)
{
    return entry->debit == account || entry->credit == account;
}

static bool move(int64_t *balance, const struct entry *entry, enum account account)
{
    *balance += entry->debit == account ? entry->amount : -entry->amount;
    return ABS(*balance) < BALANCE_LIMIT;
}

static enum problem append(struct decision *decision, struct entry *entry,
                           struct subscriber *subscriber)
{
    struct station *station = decision->station;
    entry->station = station->station;
    entry->number = ++station->last_entry;
    entry->document_id = decision->key;
    entry->effective_at = effective_time(station, entry->occurred_at);
    entry->balance = NONE;
    if (subscriber != NULL) {
        if (touches(entry, ACCOUNT_RECEIVABLE) &&
            !move(&subscriber->balance, entry, ACCOUNT_RECEIVABLE))
            return AMOUNT_OVERFLOW;
        entry->subscriber_id = subscriber->id;
        entry->balance = subscriber->balance;
    }
    if (touches(entry, ACCOUNT_CASH)) {
        struct member *holder = FIND(decision, member, entry->member_id);
        if (holder == NULL)
            return MEMBER_NOT_FOUND;
        if (!move(&holder->cash, entry, ACCOUNT_CASH))
            return AMOUNT_OVERFLOW;
    }
    books_add(decision->books, TABLE_entry, entry);
    return PROBLEM_NONE;
}

enum problem post_entry(struct decision *decision, struct entry entry,
                        struct subscriber *subscriber)
{
    entry.reverses = NONE;
    return append(decision, &entry, subscriber);
}

enum problem post_reversal(struct decision *decision, const struct undoing *undoing,
                           struct subscriber *subscriber)
{
    struct entry mirror = undoing->original;
    mirror.kind = undoing->kind;
    mirror.debit = undoing->original.credit;
    mirror.credit = undoing->original.debit;
    mirror.reverses = undoing->original.number;
    mirror.occurred_at = MAX(undoing->occurred_at, undoing->original.occurred_at);
    enum problem problem = append(decision, &mirror, subscriber);
    if (problem == PROBLEM_NONE)
        (void)ADD(decision, reversal, .id = decision->key, .entry = mirror.number,
                  .document_id = undoing->original.document_id, .member_id = decision->member_id,
                  .reason = undoing->reason);
    return problem;
}

enum problem answer_entry(struct decision *decision, const struct subscriber *subscriber,
                          int64_t amount)
{
    Sanad__EntryAnswer answer = SANAD__ENTRY_ANSWER__INIT;
    answer.subscriber_id = id_field(&subscriber->id);
    answer.amount = amount;
    answer.balance = subscriber->balance;
    return give_answer(decision, &answer.base);
}
