#include "world.h"

static const char *pay_and_lose_the_reply(int amount)
{
    const char *key = pay("p", ALI, amount);
    given_mishap((struct mishap){.delivery = SANAD_INTERRUPTED});
    sync_now();
    return key;
}

/* Stores one page, after which the round is out of time. */
static void download_one_page(const char *items, const char *applied)
{
    given_page(items, applied, true);
    world.request_takes_ms = 60000;
    sync_with(SANAD_SYNC_NOW | SANAD_SYNC_NO_UPLOAD);
    world.request_takes_ms = 0;
}

static void a_payment_in_the_feed_counts_once_though_its_reply_was_lost(void **state G_GNUC_UNUSED)
{
    const char *key = pay_and_lose_the_reply(100);
    const char *unsent = pay("unsent", ALI, 10);
    assert_balance(ALI, "890.00");

    download_one_page(account_item(ALI, "900.00"), json("'%s'", key));
    assert_non_null(strstr(world.last_url, key));
    assert_null(strstr(world.last_url, unsent));
    assert_balance(ALI, "890.00");
    assert_state(key, "pending");

    sync_with(SANAD_SYNC_NOW | SANAD_SYNC_NO_DOWNLOAD);
    assert_balance(ALI, "890.00");
}

static void a_payment_in_doubt_counts_until_its_own_account_has_it(void **state G_GNUC_UNUSED)
{
    const char *key = pay_and_lose_the_reply(100);
    download_one_page(account_item(ALI, "1500.00"), "");
    assert_balance(ALI, "1400.00");
    download_one_page(account_item(MONA, "7.00"), json("'%s'", key));
    assert_balance(ALI, "1400.00");
    download_one_page(account_item(ALI, "1400.00"), json("'%s'", key));
    assert_balance(ALI, "1400.00");
}

static void a_confirmed_payment_counts_until_the_feed_catches_up(void **state G_GNUC_UNUSED)
{
    const char *key = pay("p", ALI, 100);
    given_result(key, json("201 {'id':'%s','amount':'100.00'}", key));
    sync_with(SANAD_SYNC_NO_DOWNLOAD);
    assert_balance(ALI, "900.00");
    download_one_page(account_item(MONA, "7.00"), "");
    assert_balance(ALI, "900.00");
    download_one_page(account_item(ALI, "900.00"), "");
    assert_balance(ALI, "900.00");
    assert_at(account(ALI), "pending", "[]");
}

static void a_refused_payment_is_not_counted(void **state G_GNUC_UNUSED)
{
    const char *key = pay("p", ALI, 5000);
    assert_balance(ALI, "-4000.00");
    given_result(key, "409 PAYMENT_EXCEEDS_BALANCE");
    sync_now();
    assert_balance(ALI, "1000.00");
    assert_at(account(ALI), "to_review.0", key);
}

static void amounts_are_read_as_people_type_them(void **state G_GNUC_UNUSED)
{
    save("a", "/v1/payments", "{'subscriber_id':'" ALI "','amount':'١٬٠٠٠٫٥','method':'cash'}");
    save("b", "/v1/payments", "{'subscriber_id':'" ALI "','amount':0.07,'method':'cash'}");
    save("c", "/v1/adjustments", "{'subscriber_id':'" ALI "','kind':'fee','amount':'0.50'}");
    assert_balance(ALI, "-0.07");
    assert_at(account(ALI), "estimated", "false");
}

static void read_at(const char *reading, const char *when)
{
    save("r", "/v1/invoices",
         json("{'meter_id':'" ALIS_METER "','reading':'%s','read_at':'%s','rollover':true}",
              reading, when));
}

static void readings_are_estimated_by_the_tariff_and_the_cycle(void **state G_GNUC_UNUSED)
{
    read_at("101", "2026-03-01T00:00:00Z");
    assert_at(account(ALI), "pending.0.amount", "null");
    assert_at(account(ALI), "estimated", "true");

    download_one_page(
        "{'type':'tariff','id':'a','event':1,'tariff':{'effective_from':'2026-01-01T00:00:00Z',"
        "'fixed_fee':'50.00','blocks':[{'up_to':'10','price_per_kwh':'1.005'},"
        "{'up_to':null,'price_per_kwh':'2'}]}},"
        "{'type':'tariff','id':'b','event':2,'tariff':{'effective_from':'2026-04-01T00:00:00Z',"
        "'price_per_kwh':'999'}},"
        "{'type':'of the future','id':'c'}",
        "");
    read_at("120", "2026-03-15T20:59:59Z");
    read_at("2", "2026-03-15T21:00:00Z"); /* the 16th, in Aden */

    assert_at(account(ALI), "pending.0.amount", "51.01");
    assert_at(account(ALI), "pending.1.amount", "29.05");
    assert_at(account(ALI), "pending.2.amount", "1804.05");
    assert_at(account(ALI), "meters.0.reading", "2");
}

static void the_requests_price_counts_only_if_the_station_has_none(void **state G_GNUC_UNUSED)
{
    save("r", "/v1/invoices", "{'meter_id':'" ALIS_METER "','reading':102,'price_per_kwh':7}");
    assert_at(account(ALI), "pending.0.amount", "14.00");
    download_one_page("{'type':'tariff','id':'a','event':1,'tariff':{'price_per_kwh':'9',"
                      "'effective_from':'2026-03-10T09:05:00.250000Z'}}",
                      "");
    world.now_ms = 1773133500249;
    assert_at(account(ALI), "pending.0.amount", "null");
    world.now_ms++;
    assert_at(account(ALI), "pending.0.amount", "18.00");
}

static void a_reading_that_the_dial_cannot_show_has_no_estimate(void **state G_GNUC_UNUSED)
{
    save("r", "/v1/invoices", "{'meter_id':'" ALIS_METER "','reading':1000,'price_per_kwh':7}");
    assert_at(account(ALI), "pending.0.amount", "null");
    assert_at(account(ALI), "meters.0.reading", "100");
}

static void an_expired_cursor_brings_a_new_copy_and_keeps_the_outbox(void **state G_GNUC_UNUSED)
{
    pay("p", MONA, 1);
    given_mishap((struct mishap){.status = 410, .body = json("{'code':'FEED_CURSOR_EXPIRED'}")});
    given_page(account_item(MONA, "7.00"), "", true);
    world.request_takes_ms = 30000;
    sync_with(SANAD_SYNC_NO_UPLOAD);
    assert_non_null(strstr(world.last_url, "cursor=&"));
    assert_balance(ALI, "1000.00");
    assert_at(status(), "copy.complete", "false");

    sync_with(SANAD_SYNC_NO_UPLOAD);
    assert_int_equal(sanad_outbox_account(world.outbox, ALI, NULL), SANAD_NOT_FOUND);
    assert_balance(MONA, "6.00");
    assert_at(status(), "copy.accounts", "1");
}

static void what_a_restore_may_have_undone_is_sent_again(void **state G_GNUC_UNUSED)
{
    const char *key = pay("p", ALI, 100);
    given_page(account_item(ALI, "900.00"), "", false);
    sync_now();
    given_mishap((struct mishap){.status = 410, .body = json("{'code':'FEED_CURSOR_EXPIRED'}")});
    assert_at(sync_now(), "outcome", "unfinished");
    assert_balance(ALI, "900.00");

    given_page(account_item(ALI, "900.00"), "", false);
    assert_at(sync_with(0), "outcome", "done");
    assert_uploads("p|p|");
    assert_state(key, "applied");
    assert_balance(ALI, "900.00");
}

static void no_page_is_stored_while_too_much_is_in_doubt(void **state G_GNUC_UNUSED)
{
    for (int i = 0; i < 201; i++)
        assert_int_equal(sanad_outbox_import(world.outbox, "", json("%d", i), NULL, "/v1/payments",
                                             json("{'subscriber_id':'" ALI "','amount':1}"), NULL),
                         SANAD_OK);
    assert_at(sync_with(SANAD_SYNC_NO_UPLOAD), "reason.code", "UPLOAD_FIRST");
    assert_int_equal(world.requests, 0);
    given_page(account_item(ALI, "799.00"), "", false);
    assert_at(sync_now(), "applied", "201");
    assert_balance(ALI, "799.00");
}

static int64_t bytes_written_so_far(void)
{
    g_autofree char *counters = NULL;
    assert_true(g_file_get_contents("/proc/self/io", &counters, NULL, NULL));
    return g_ascii_strtoll(strstr(counters, "wchar:") + strlen("wchar:"), NULL, 10);
}

static void given_page_of_strangers(int count, bool more)
{
    g_autoptr(GString) items = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_autofree char *id = g_uuid_string_random();
        g_string_append_printf(items, "%s%s", i == 0 ? "" : ",", account_item(id, "1.00"));
    }
    given_page(items->str, "", more);
}

static void a_large_copy_is_not_rewritten_for_each_page(void **state G_GNUC_UNUSED)
{
    const int pages = 40, page_size = 250, most_bytes_an_account = 2000;
    for (int page = 1; page <= pages; page++)
        given_page_of_strangers(page_size, page < pages);
    int64_t before = bytes_written_so_far();
    assert_at(sync_now(), "downloaded", "10000");
    assert_in_range((bytes_written_so_far() - before) / pages / page_size, 0,
                    most_bytes_an_account);
}

int test_balances(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_payment_in_the_feed_counts_once_though_its_reply_was_lost),
        TEST(a_payment_in_doubt_counts_until_its_own_account_has_it),
        TEST(a_confirmed_payment_counts_until_the_feed_catches_up),
        TEST(a_refused_payment_is_not_counted),
        TEST(amounts_are_read_as_people_type_them),
        TEST(readings_are_estimated_by_the_tariff_and_the_cycle),
        TEST(the_requests_price_counts_only_if_the_station_has_none),
        TEST(a_reading_that_the_dial_cannot_show_has_no_estimate),
        TEST(an_expired_cursor_brings_a_new_copy_and_keeps_the_outbox),
        TEST(what_a_restore_may_have_undone_is_sent_again),
        TEST(no_page_is_stored_while_too_much_is_in_doubt),
        TEST(a_large_copy_is_not_rewritten_for_each_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
