/* Which balances an entry moves. */
#include "ledger/posting.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void only_the_receivable_moves_a_subscribers_balance(void **state G_GNUC_UNUSED)
{
    g_autoptr(Books) books = books_new(0);
    struct station station = NEW_ROW(station, .station = 1);
    struct decision decision = {.books = books, .station = &station};
    struct subscriber subscriber = {.balance = 70};
    struct entry entry = {.debit = ACCOUNT_TILL, .credit = ACCOUNT_REVENUE, .amount = 50};

    assert_int_equal(post_entry(&decision, entry, &subscriber), PROBLEM_NONE);
    entry.credit = ACCOUNT_RECEIVABLE;
    assert_int_equal(post_entry(&decision, entry, &subscriber), PROBLEM_NONE);

    struct entry **posted = (struct entry **)books_shelf(books, TABLE_entry)->appended->pdata;
    assert_int_equal(posted[0]->balance, 70);
    assert_int_equal(posted[1]->balance, 20);
    assert_int_equal(subscriber.balance, 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_receivable_moves_a_subscribers_balance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
