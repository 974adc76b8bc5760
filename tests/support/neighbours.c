#include "support/neighbours.h"

static struct account given_an_account(const struct bookmark *payments)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1001);
    assert_applied(ask(cash_from(station, ali, 1)));
    return (struct account){station, ali, await_records(payments, station->id, 1).at[0]};
}

struct account any_account(void)
{
    return given_an_account(bookmark(commands_topic("payment")));
}

struct account neighbour_of(struct account account)
{
    const struct bookmark *payments = bookmark(commands_topic("payment"));
    for (;;) {
        struct account other = given_an_account(payments);
        if (other.record.partition == account.record.partition)
            return other;
    }
}

struct request paying(struct account account, int amount)
{
    return cash_from(account.station, account.subscriber, amount);
}

void assert_waits(struct request request)
{
    assert_problem(ask(with_header(request, "Prefer: wait=1")), 409, "OPERATION_IN_PROGRESS");
}
