#include "world.h"

static const char *add_meter(const char *name, const char *subscriber)
{
    return save(name, "/v1/meters",
                json("{'subscriber_id':'%s','serial':'%s','initial_reading':0}", subscriber, name));
}

static const char *read_meter(const char *name, const char *meter)
{
    return save(name, "/v1/invoices", json("{'meter_id':'%s','reading':150}", meter));
}

static const char *pay_invoice(const char *name, const char *subscriber, const char *invoice)
{
    return save(name, "/v1/payments",
                json("{'subscriber_id':'%s','invoice_id':'%s','amount':5,'method':'cash'}",
                     subscriber, invoice));
}

static const char *correct(const char *name, const char *key, const char *body)
{
    char fresh[SANAD_KEY_SIZE];
    assert_int_equal(sanad_outbox_correct(world.outbox, key, json("%s", body), fresh), SANAD_OK);
    return name_key(name, fresh);
}

static void subscribers_and_meters_go_first_and_children_wait(void **state G_GNUC_UNUSED)
{
    pay("cash", ALI, 1);
    const char *huda = save("huda", "/v1/subscribers", "{'name':'Huda'}");
    pay_invoice("paid", huda, read_meter("read", add_meter("meter", huda)));

    assert_at(sync_now(), "applied", "5");
    assert_uploads("huda|meter|cash read|paid|");
}

static void nothing_overtakes_its_own_subscriber(void **state G_GNUC_UNUSED)
{
    pay_invoice("paid", ALI, read_meter("read", ALIS_METER));
    read_meter("again", ALIS_METER);
    add_meter("second", ALI);
    pay("mona", MONA, 1);

    sync_now();
    assert_uploads("read mona|paid again second|");
}

static void a_meter_does_not_overtake_what_frees_its_serial(void **state G_GNUC_UNUSED)
{
    save("replace", "/v1/meters/" ALIS_METER "/replace", "{'serial':'new'}");
    add_meter("reused", MONA);
    sync_now();
    assert_uploads("replace reused|");
}

static void an_unknown_meters_reading_overtakes_nothing(void **state G_GNUC_UNUSED)
{
    const char *unknown = "cccccccc-0000-4000-8000-000000000001";
    pay_invoice("paid", MONA, read_meter("read", unknown));
    read_meter("again", unknown);
    pay("cash", MONA, 1);

    sync_now();
    assert_uploads("read|paid again cash|");
}

static void a_blocked_parent_holds_back_its_dependants_alone(void **state G_GNUC_UNUSED)
{
    const char *meter = add_meter("meter", ALI), *read = read_meter("read", meter);
    const char *paid = pay_invoice("paid", ALI, read);
    pay("cash", ALI, 100);
    given_result(meter, "409 METER_SERIAL_DUPLICATE");

    assert_at(sync_now(), "outcome", "done");
    const char *late = read_meter("late", meter);
    restart_app();
    sync_now();

    assert_uploads("meter|cash|");
    assert_state(meter, "blocked");
    assert_at(operation(meter), "answer.code", "METER_SERIAL_DUPLICATE");
    assert_state(paid, "held");
    assert_state(late, "held");
    assert_at(operation(paid), "waits_for.0", read);
    char *review = NULL;
    assert_at(taken(sanad_outbox_operations(world.outbox, "review", 1, 2, &review), &review),
              "1.key", paid);
}

static void a_correction_releases_what_was_held(void **state G_GNUC_UNUSED)
{
    const char *huda = save("huda", "/v1/subscribers", "{'name':'Huda','account_number':'1'}");
    const char *paid = pay_invoice("paid", huda, read_meter("read", add_meter("meter", huda)));
    given_result(huda, "409 ACCOUNT_NUMBER_DUPLICATE");
    sync_now();

    const char *mended = correct("mended", huda, "{'name':'Huda','account_number':'2'}");
    assert_at(account(mended), "pending.3.key", paid);
    sync_now();

    assert_uploads("huda|mended|meter|read|paid|");
    assert_at(operation(huda), "corrected_by", mended);
    assert_at(operation(paid), "body.subscriber_id", mended);
    assert_int_equal(sanad_outbox_correct(world.outbox, huda, "{}", NULL), SANAD_INVALID);
}

static void a_corrected_payment_names_only_a_refusal_that_was_kept(void **state G_GNUC_UNUSED)
{
    const char *body = "{'subscriber_id':'" ALI "','amount':1,'method':'cash'}";
    const char *kept = pay("kept", ALI, 5000), *unkept = pay("unkept", ALI, 1);
    given_result(kept, "409 PAYMENT_EXCEEDS_BALANCE");
    given_result(unkept, json("422 {'code':'FIELD_MISSING','field':'method'}"));
    sync_now();
    world.now_ms += 86400000;

    assert_at(operation(correct("a", unkept, body)), "body.replaces", "(absent)");
    const char *second = correct("b", kept, body);
    assert_at(operation(second), "body.replaces", kept);
    assert_at(operation(second), "body.received_at", "2026-03-10T09:00:00Z");

    given_result(second, json("422 {'code':'FIELD_MISSING','field':'method'}"));
    sync_now();
    assert_at(operation(correct("c", second, body)), "body.replaces", kept);
}

static void dismissing_a_parent_does_not_drop_the_cash_behind_it(void **state G_GNUC_UNUSED)
{
    const char *read = read_meter("read", ALIS_METER), *paid = pay_invoice("paid", ALI, read);
    assert_int_equal(sanad_outbox_dismiss(world.outbox, read), SANAD_INVALID);
    given_result(read, "409 READING_SUPERSEDED");
    sync_now();

    assert_int_equal(sanad_outbox_dismiss(world.outbox, read), SANAD_OK);
    assert_at(account(ALI), "to_review", json("['%s']", paid));
    correct("cash", paid, "{'subscriber_id':'" ALI "','amount':5,'method':'cash'}");
    sync_now();
    assert_uploads("read|cash|");
}

static void what_may_be_in_the_books_cannot_be_entered_again(void **state G_GNUC_UNUSED)
{
    const char *key = pay("p", ALI, 1);
    given_result(key, "409 IDEMPOTENCY_RECEIPT_UNAVAILABLE");
    sync_now();
    assert_int_equal(sanad_outbox_correct(world.outbox, key, json("{'amount':1}"), NULL),
                     SANAD_INVALID);
    assert_state(key, "blocked");
}

int test_order(void)
{
    const struct CMUnitTest tests[] = {
        TEST(subscribers_and_meters_go_first_and_children_wait),
        TEST(nothing_overtakes_its_own_subscriber),
        TEST(a_meter_does_not_overtake_what_frees_its_serial),
        TEST(an_unknown_meters_reading_overtakes_nothing),
        TEST(a_blocked_parent_holds_back_its_dependants_alone),
        TEST(a_correction_releases_what_was_held),
        TEST(a_corrected_payment_names_only_a_refusal_that_was_kept),
        TEST(what_may_be_in_the_books_cannot_be_entered_again),
        TEST(dismissing_a_parent_does_not_drop_the_cash_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
