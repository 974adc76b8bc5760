/* A restore neither charges a payer again nor forgets what a provider took. */
#include "backups.h"
#include "providers.h"

static void each_charge_ends_in_the_books_once(void **state G_GNUC_UNUSED)
{
    dump();
    struct sale *refunded = paid_sale(STRIPE, "");
    assert_applied(refund(refunded));
    await_state(refunded, "refunded");
    struct sale *paid = paid_sale(MOMO, "");
    struct sale *unreported = new_sale(MOMO, "");
    BEFALL(unreported->payer, "submit", .cut = AFTER_COMMITTING, .waits = true);
    begin(unreported);
    eventually(unreported->payer->waiting == 1 && lag_of("payment") == 0);
    crash("payment");
    payer_heal(unreported->payer);
    forget_calls(refunded->payer);
    const char *before = the_books();

    restore_the_dump();
    assert_string_equal(json_field(recover("", 0), "differences"), "0");
    assert_string_equal(the_books(), before);
    start("payment");
    await_going_on(paid->station);

    assert_ends(unreported, "succeeded", 1, 0);
    assert_calls(unreported, "submit query");
    assert_ends(paid, "succeeded", 1, 0);
    assert_calls(paid, "");
    assert_ends(refunded, "refunded", 1, 1);
    assert_calls(refunded, "");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest stories[] = {STORY(each_charge_ends_in_the_books_once)};
    stories_begin(argc > 1 ? argv[1] : NULL);
    start_providers();
    int failed = cmocka_run_group_tests(stories, NULL, NULL);
    fakes_stop();
    story_end(NULL);
    return failed;
}
