#include "base/times.h"
#include "periods.sql.h"
#include "periods/rules.h"

enum problem decide_close_period(struct decision *decision)
{
    int64_t from = decision->station->closed_until;
    int64_t until = decision->command->close_period->until;
    if (until <= MAX(from, YEAR_2000))
        return PERIOD_ALREADY_CLOSED;
    if (until > decision->arrived_at)
        return PERIOD_IN_FUTURE;
    (void)ADD(decision, period, .id = decision->key, .member_id = decision->member_id,
              .starts_at = from, .until = until, .closed_at = decision->arrived_at);
    announce(decision, EVENT_PERIOD_CLOSED, decision->key, NO_ID);

    Sanad__PeriodAnswer answer = SANAD__PERIOD_ANSWER__INIT;
    TELL(&answer, from, from);
    answer.until = until;
    return give_answer(decision, &answer.base);
}

/* A station's every balance is too much to carry to the worker and back. The entries go in first,
 * because the database refuses them once the period is closed. */
void queue_closing_entries(struct db *db, int64_t station, const Sanad__Command *command)
{
    struct db_param until = db_time_param(command->close_period->until);
    DB_QUEUE(db, SQL_CARRY_BALANCES, db_int_param(station), until,
             db_id_param(id_of(command->key)));
    DB_QUEUE(db, SQL_CLOSE_PERIOD, db_int_param(station), until);
}
