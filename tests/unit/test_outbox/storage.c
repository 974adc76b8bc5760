/* The phone's file: its journal mode, and what is stored in it. */
#include "world.h"

#include <sqlite3.h>

#define CASH "{'subscriber_id':'" ALI "','amount':1,'method':'cash'}"

enum {
    HANDLES = 4,
    SAVES_EACH = 25
};

/* Byte 18 of SQLite's header is 2 in WAL mode, and 1 with a rollback journal. */
static bool is_in_wal_mode(void)
{
    g_autofree char *bytes = NULL;
    assert_true(g_file_get_contents(world.file, &bytes, NULL, NULL));
    return bytes[18] == 2;
}

static bool has_a_log(void)
{
    return g_file_test(json("%s-wal", world.file), G_FILE_TEST_EXISTS);
}

/* As 0.1.0 leaves its file when it is killed: the voucher is only in the write-ahead log. */
static const char *given_a_voucher_only_in_the_log(void)
{
    const char *key = "cccccccc-0000-4000-8000-000000000001";
    sanad_outbox_close(g_steal_pointer(&world.outbox));
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(world.file, &db), SQLITE_OK);
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    char *script = sqlite3_mprintf("PRAGMA journal_mode = WAL;"
                                   "INSERT INTO operations (key, stage, subscriber_id, saved_at,"
                                   " path, body) VALUES (%Q, 1, %Q, 0, '/v1/payments', %Q)",
                                   key, ALI, json(CASH));
    assert_int_equal(sqlite3_exec(db, script, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_free(script);
    sqlite3_close(db);
    assert_true(is_in_wal_mode() && has_a_log());
    return name_key("old", key);
}

static void a_new_file_is_never_in_wal_mode(void **state G_GNUC_UNUSED)
{
    pay("p", ALI, 100);
    assert_false(is_in_wal_mode() || has_a_log());
}

static void a_file_in_wal_mode_leaves_it_with_all_that_its_log_held(void **state G_GNUC_UNUSED)
{
    given_a_voucher_only_in_the_log();
    restart_app();

    assert_false(is_in_wal_mode() || has_a_log());
    assert_balance(ALI, "999.00");
    sync_now();
    assert_uploads("old|");
}

/* Gives whether every call succeeded. */
static void *open_and_save(void *body)
{
    sanad_outbox *outbox = NULL;
    bool sound = sanad_outbox_open(world.file, &outbox) == SANAD_OK;
    for (int i = 0; sound && i < SAVES_EACH; i++)
        sound = sanad_outbox_save(outbox, "/v1/payments", body, NULL) == SANAD_OK &&
                sanad_outbox_account(outbox, ALI, NULL) == SANAD_OK;
    sanad_outbox_close(outbox);
    return GINT_TO_POINTER(sound);
}

static void several_handles_open_such_a_file_at_once(void **state G_GNUC_UNUSED)
{
    given_a_voucher_only_in_the_log();
    GThread *threads[HANDLES];
    for (size_t i = 0; i < HANDLES; i++)
        threads[i] = g_thread_new(NULL, open_and_save, json(CASH));
    int sound = 0;
    for (size_t i = 0; i < HANDLES; i++)
        sound += GPOINTER_TO_INT(g_thread_join(threads[i]));

    assert_int_equal(sound, HANDLES);
    assert_false(is_in_wal_mode());
    restart_app();
    assert_balance(ALI, "899.00");
}

/* The server may already hold the key with that body, and would call any other a reuse. */
static void a_stored_body_is_sent_as_it_is_for_ever(void **state G_GNUC_UNUSED)
{
    const char *key = given_a_voucher_only_in_the_log();
    const char *upload =
        json("{'operations':[{'key':'%s','path':'/v1/payments','body':" CASH "}]}", key);
    restart_app();
    given_mishap((struct mishap){.delivery = SANAD_INTERRUPTED});
    sync_now();
    assert_string_equal(world.last_upload, upload);

    world.now_ms += 86400000;
    restart_app();
    sync_now();
    assert_string_equal(world.last_upload, upload);

    given_mishap(
        (struct mishap){SANAD_ANSWERED, 410, NULL, json("{'code':'FEED_CURSOR_EXPIRED'}")});
    sync_now();
    sync_now();
    assert_uploads("old|old|old|");
    assert_string_equal(world.last_upload, upload);
    assert_at(operation(key), "body", json(CASH));
}

int test_storage(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_new_file_is_never_in_wal_mode),
        TEST(a_file_in_wal_mode_leaves_it_with_all_that_its_log_held),
        TEST(several_handles_open_such_a_file_at_once),
        TEST(a_stored_body_is_sent_as_it_is_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
