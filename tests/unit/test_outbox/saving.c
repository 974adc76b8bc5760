#include "world.h"

static void derived_keys_match_the_published_vectors(void **state G_GNUC_UNUSED)
{
    static const char *const vectors[][3] = {
        {"", "1", "bb6502d9-5e5d-87c3-868e-5ee837110ea1"},
        {"phone-a", "1", "14b2be29-76db-85aa-ac89-47b34ecd78f5"},
        {"phone-b", "1", "e7e96029-e06c-886b-ad94-e1578de6e756"},
        {"phone-a", "1729281720000-42", "3c50a0d5-3a66-8a4d-b7ea-1817c3c03e32"},
        {"هاتف", "سند-٧", "a0145193-55a3-84ee-b9a9-0619d3d65dbf"},
    };
    char key[SANAD_KEY_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++) {
        assert_int_equal(sanad_derive_key(vectors[i][0], vectors[i][1], key), SANAD_OK);
        assert_string_equal(key, vectors[i][2]);
    }
    assert_int_equal(sanad_derive_key("phone-a", "", key), SANAD_INVALID);
}

static void an_operation_keeps_its_key_and_time_across_restarts(void **state G_GNUC_UNUSED)
{
    const char *key = pay("p", ALI, 100);
    assert_true(g_uuid_string_is_valid(key) && key[14] == '4' && strchr("89ab", key[19]));

    given_mishap((struct mishap){.delivery = SANAD_INTERRUPTED});
    sync_now();
    world.now_ms += 86400000;
    restart_app();
    sync_now();

    assert_uploads("p|p|");
    assert_state(key, "applied");
    assert_at(operation(key), "body.received_at", "2026-03-10T09:00:00Z");
}

static int32_t import(const char *id, const char *known_key, int amount, char *key)
{
    return sanad_outbox_import(world.outbox, "phone-a", id, known_key, "/v1/payments",
                               json("{'subscriber_id':'" ALI "','amount':%d}", amount), key);
}

static void importing_again_does_nothing_even_long_after(void **state G_GNUC_UNUSED)
{
    char key[SANAD_KEY_SIZE], derived[SANAD_KEY_SIZE];
    sanad_derive_key("phone-a", "1", derived);
    const char *own = pay("own", ALI, 5);
    for (int pass = 0; pass < 3; pass++) {
        assert_int_equal(import("1", NULL, 100, key), SANAD_OK);
        assert_string_equal(name_key("old", key), derived);
        sync_now();
        world.now_ms += (int64_t)100 * 86400000;
    }
    assert_uploads("own old|");
    assert_at(operation(key), "body.received_at", "(absent)");
    assert_int_equal(sanad_outbox_operation(world.outbox, own, NULL), SANAD_NOT_FOUND);

    assert_int_equal(import("1", NULL, 999, key), SANAD_INVALID);
    assert_int_equal(import("2", "not a key", 100, key), SANAD_INVALID);
    assert_int_equal(import("2", "CCCCCCCC-0000-4000-8000-000000000001", 100, key), SANAD_OK);
    assert_string_equal(key, "cccccccc-0000-4000-8000-000000000001");
}

static int32_t import_meter(const char *subscriber, char *key)
{
    return sanad_outbox_import(world.outbox, "phone-a", "meter", NULL, "/v1/meters",
                               json("{'subscriber_id':'%s'}", subscriber), key);
}

static void importing_again_does_nothing_after_a_correction(void **state G_GNUC_UNUSED)
{
    char meter[SANAD_KEY_SIZE], mended[SANAD_KEY_SIZE];
    const char *huda = save("huda", "/v1/subscribers", "{'name':'Huda'}");
    assert_int_equal(import_meter(huda, meter), SANAD_OK);
    given_result(huda, "409 SOME_CODE");
    sync_now();
    assert_int_equal(sanad_outbox_correct(world.outbox, huda, json("{'name':'H'}"), mended),
                     SANAD_OK);

    assert_int_equal(import_meter(huda, meter), SANAD_OK);
    assert_at(operation(meter), "body.subscriber_id", mended);
}

static void what_could_never_be_sent_is_not_saved(void **state G_GNUC_UNUSED)
{
    const char *const bad[][2] = {
        {NULL, "{}"},
        {"payments", "{}"},
        {"/v1/a b", "{}"},
        {"/v1/meters", NULL},
        {"/v1/meters", "[]"},
        {"/v1/meters", "{"},
        {"/v1/meters", json("{'a':1,'a':2}")},
        {"/v1/meters", json("{'a':'\xff'}")},
        {"/v1/meters", json("{'a':[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]}")},
        {"/v1/meters", json("{'a':'%70000d'}", 1)},
        {"/v1/payments", "{}"},
        {"/v1/payments", json("{'amount':'1,500'}")},
        {"/v1/payments", json("{'amount':-1}")},
        {"/v1/payments", json("{'amount':'99999999999999999999'}")},
        {"/v1/payments", json("{'subscriber_id':'" ALI "','method':'cash','amount':0}")},
        {"/v1/payments", json("{'subscriber_id':'" ALI "','method':'cash','amount':'1.555'}")},
        {"/v1/payments", json("{'subscriber_id':'" ALI "','amount':1}")},
        {"/v1/payments", json("{'method':'cash','amount':1}")},
        {"/v1/invoices", json("{'reading':'1.0001'}")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        assert_int_equal(sanad_outbox_save(world.outbox, bad[i][0], bad[i][1], NULL),
                         SANAD_INVALID);
        assert_string_not_equal(sanad_outbox_error(world.outbox), "");
    }
    assert_at(status(), "operations.pending", "0");
}

static void a_file_that_is_not_an_outbox_is_left_alone(void **state G_GNUC_UNUSED)
{
    const char *path = json("%s/notes", world.directory), *notes = json("%2000s", "notes");
    assert_true(g_file_set_contents(path, notes, -1, NULL));
    sanad_outbox *other = NULL;
    assert_int_equal(sanad_outbox_open(path, &other), SANAD_STORAGE);
    assert_int_equal(sanad_outbox_save(other, "/v1/meters", "{}", NULL), SANAD_STORAGE);
    sanad_outbox_close(other);
    g_autofree char *after = NULL;
    assert_true(g_file_get_contents(path, &after, NULL, NULL));
    assert_string_equal(after, notes);
}

static void work_on_another_handle(void)
{
    world.during_request = NULL;
    sanad_outbox *other = NULL;
    char key[SANAD_KEY_SIZE];
    assert_int_equal(sanad_outbox_open(world.file, &other), SANAD_OK);
    assert_int_equal(sanad_outbox_set_server(other, "http://127.0.0.1", NULL, NULL), SANAD_OK);
    assert_int_equal(sanad_outbox_sync(other, SANAD_SYNC_NOW, 0, NULL), SANAD_BUSY);
    assert_int_equal(
        sanad_outbox_save(other, "/v1/payments",
                          json("{'subscriber_id':'" ALI "','amount':1,'method':'cash'}"), key),
        SANAD_OK);
    name_key("meanwhile", key);
    sanad_outbox_close(other);
}

static void one_handle_syncs_while_another_saves(void **state G_GNUC_UNUSED)
{
    pay("p", ALI, 100);
    world.during_request = work_on_another_handle;
    sync_now();
    assert_uploads("p|meanwhile|");
}

static const char *find(const char *words)
{
    char *found = NULL;
    return taken(sanad_outbox_find(world.outbox, words, 10, &found), &found);
}

static void search_forgives_spelling_and_sees_unsent_work(void **state G_GNUC_UNUSED)
{
    const char *const spellings[] = {"علي", "احمد على", "٧٧١٢٣٤", "sn7", "Sn 7", ALI, ""};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        assert_at(find(spellings[i]), "0.id", ALI);
    const char *const strangers[] = {"علي صالح", "%", "\"", "\\", "a\tb"};
    for (size_t i = 0; i < G_N_ELEMENTS(strangers); i++)
        assert_string_equal(find(strangers[i]), "[]");

    save("s", "/v1/subscribers", "{'name':'Aliyah','account_number':'A-12'}");
    const char *exact = save("s", "/v1/subscribers", "{'name':'Zayd','account_number':'A-1'}");
    assert_at(find("a-1"), "0.id", exact);
    assert_at(find("a-1"), "1.subscriber.name", "Aliyah");
    assert_at(find("a-1"), "1.exact", "false");
    assert_at(find("SN 7"), "0.exact", "true");
}

static void a_phone_is_found_with_or_without_its_prefixes(void **state G_GNUC_UNUSED)
{
    const char *huda = save("s", "/v1/subscribers", "{'name':'Huda','phone':'733-000-111'}");
    assert_at(find("0771234567"), "0.id", ALI);
    assert_at(find("+967 771 234 567"), "0.id", ALI);
    assert_at(find("٠٠٩٦٧٧٧١٢٣٤٥٦٧"), "0.id", ALI);
    assert_at(find("0733000111"), "0.id", huda);
    assert_at(find("+967733000111"), "0.id", huda);
    assert_string_equal(find("0731234567"), "[]");
    assert_string_equal(find("+966771234567"), "[]");
}

int test_saving(void)
{
    const struct CMUnitTest tests[] = {
        TEST(derived_keys_match_the_published_vectors),
        TEST(an_operation_keeps_its_key_and_time_across_restarts),
        TEST(importing_again_does_nothing_even_long_after),
        TEST(importing_again_does_nothing_after_a_correction),
        TEST(what_could_never_be_sent_is_not_saved),
        TEST(a_file_that_is_not_an_outbox_is_left_alone),
        TEST(one_handle_syncs_while_another_saves),
        TEST(search_forgives_spelling_and_sees_unsent_work),
        TEST(a_phone_is_found_with_or_without_its_prefixes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
