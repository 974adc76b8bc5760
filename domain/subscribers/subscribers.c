#include "base/text.h"
#include "ledger/posting.h"
#include "subscribers/rules.h"

static enum problem answer_subscriber(struct decision *decision,
                                      const struct subscriber *subscriber)
{
    Sanad__SubscriberAnswer answer = SANAD__SUBSCRIBER_ANSWER__INIT;
    answer.id = id_field(&subscriber->id);
    answer.name = (char *)subscriber->name;
    answer.phone = (char *)subscriber->phone;
    answer.account_number = (char *)subscriber->account_number;
    answer.balance = subscriber->balance;
    answer.archived = subscriber->archived;
    return give_answer(decision, &answer.base);
}

static bool set_account_number(struct decision *decision, struct subscriber *subscriber,
                               const char *number)
{
    release(decision, TABLE_account_claim, subscriber->account_digest);
    subscriber->account_number = text_or_null(number);
    subscriber->account_digest =
        subscriber->account_number == NULL ? NO_ID : text_digest(NULL, number);
    return claim(decision, TABLE_account_claim, subscriber->account_digest);
}

static enum problem post_opening_balance(struct decision *decision, struct subscriber *subscriber,
                                         int64_t occurred_at)
{
    bool debt = subscriber->opening_balance > 0;
    return post_entry(decision,
                      (struct entry){.kind = ENTRY_OPENING_BALANCE,
                                     .debit = debt ? ACCOUNT_RECEIVABLE : ACCOUNT_OPENING_EQUITY,
                                     .credit = debt ? ACCOUNT_OPENING_EQUITY : ACCOUNT_RECEIVABLE,
                                     .amount = ABS(subscriber->opening_balance),
                                     .occurred_at = trusted_time(occurred_at, decision->arrived_at),
                                     .member_id = decision->member_id},
                      subscriber);
}

enum problem decide_add_subscriber(struct decision *decision)
{
    const Sanad__AddSubscriber *request = decision->command->add_subscriber;
    if (request->opening_balance != 0 && !decision->by_manager)
        return FORBIDDEN;
    struct subscriber *subscriber =
        ADD(decision, subscriber, .id = decision->key, .name = request->name,
            .phone = text_or_null(request->phone), .opening_balance = request->opening_balance,
            .event = announce(decision, EVENT_SUBSCRIBER_ADDED, decision->key, decision->key));
    if (!set_account_number(decision, subscriber, request->account_number))
        return ACCOUNT_NUMBER_DUPLICATE;

    enum problem problem = PROBLEM_NONE;
    if (subscriber->opening_balance != 0)
        problem = post_opening_balance(decision, subscriber, GIVEN(request, occurred_at, NONE));
    return problem != PROBLEM_NONE ? problem : answer_subscriber(decision, subscriber);
}

enum problem decide_edit_subscriber(struct decision *decision)
{
    const Sanad__EditSubscriber *request = decision->command->edit_subscriber;
    struct subscriber *subscriber = FIND(decision, subscriber, id_of(request->id));
    if (subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;
    if (request->name != NULL)
        subscriber->name = request->name;
    if (request->phone != NULL)
        subscriber->phone = text_or_null(request->phone);
    if (request->account_number != NULL &&
        !set_account_number(decision, subscriber, request->account_number))
        return ACCOUNT_NUMBER_DUPLICATE;
    announce(decision, EVENT_SUBSCRIBER_EDITED, subscriber->id, subscriber->id);
    return answer_subscriber(decision, subscriber);
}

/* An archived subscriber gets no more meters or invoices, but keeps their history and can pay. */
static enum problem set_archived(struct decision *decision, const Sanad__Target *request,
                                 bool archived)
{
    struct subscriber *subscriber = FIND(decision, subscriber, id_of(request->id));
    if (subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;
    if (subscriber->archived != archived)
        announce(decision, archived ? EVENT_SUBSCRIBER_ARCHIVED : EVENT_SUBSCRIBER_RESTORED,
                 subscriber->id, subscriber->id);
    subscriber->archived = archived;
    return answer_subscriber(decision, subscriber);
}

enum problem decide_archive_subscriber(struct decision *decision)
{
    return set_archived(decision, decision->command->archive_subscriber, true);
}

enum problem decide_restore_subscriber(struct decision *decision)
{
    return set_archived(decision, decision->command->restore_subscriber, false);
}
