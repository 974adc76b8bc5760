/* The phone refuses at once the numbers that the server would refuse later. */
#include "vectors/vectors.h"
#include "world.h"

/* Takes `body`. */
static int32_t try_saving(const char *path, json_t *body)
{
    g_autofree char *text = json_dumps(body, 0);
    json_decref(body);
    return sanad_outbox_save(world.outbox, path, text, NULL);
}

static int32_t try_paying(const char *amount)
{
    return try_saving("/v1/payments", json_pack("{ss ss ss}", "subscriber_id", ALI, "method",
                                                "cash", "amount", amount));
}

static const char *path_with(const char *field)
{
    static const char *const paths[][2] = {
        {"amount", "/v1/adjustments"},          {"reading", "/v1/invoices"},
        {"opening_balance", "/v1/subscribers"}, {"price_per_kwh", "/v1/tariffs"},
        {"fixed_fee", "/v1/tariffs"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (g_str_equal(paths[i][0], field))
            return paths[i][1];
    return "/v1/meters";
}

static void a_number_is_saved_only_if_the_server_takes_it(void **state G_GNUC_UNUSED)
{
    int saved = 0;
    EACH_VECTOR (vector, "decimals", "typed") {
        const char *field = vector_text(vector, "field");
        int32_t result = try_saving(path_with(field),
                                    json_pack("{sO}", field, json_object_get(vector, "typed")));
        if (result != (vector_text(vector, "refusal") != NULL ? SANAD_INVALID : SANAD_OK))
            fail_msg("%s gave %d", json_dumps(vector, 0), result);
        assert_true(result == SANAD_OK ||
                    g_str_has_prefix(sanad_outbox_error(world.outbox), field));
        saved += result == SANAD_OK;
    }
    assert_at(status(), "operations.pending", json("%d", saved));
}

static void nested_numbers_and_corrections_are_checked_too(void **state G_GNUC_UNUSED)
{
    const char *blocks =
        json("{'blocks':[{'up_to':'1,500','price_per_kwh':1},{'price_per_kwh':2}]}");
    assert_int_equal(sanad_outbox_save(world.outbox, "/v1/tariffs", blocks, NULL), SANAD_INVALID);
    save("t", "/v1/tariffs", "{'price_per_kwh':1,'fixed_fee':null}");

    const char *key = pay("p", ALI, 5000);
    given_result(key, "409 PAYMENT_EXCEEDS_BALANCE");
    sync_now();
    const char *body = json("{'subscriber_id':'" ALI "','method':'cash','amount':'1.500'}");
    assert_int_equal(sanad_outbox_correct(world.outbox, key, body, NULL), SANAD_INVALID);
    assert_state(key, "blocked");
}

static void before_its_first_sync_a_phone_refuses_what_may_be_thousands(void **state G_GNUC_UNUSED)
{
    world.file = json("%s/new.db", world.directory);
    restart_app();
    const char *const refused[] = {"1.500", "12.345", "١٫٥٠٠", "1,500", "1.00001", "1000000000000"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_int_equal(try_paying(refused[i]), SANAD_INVALID);
    const char *const saved[] = {"1500", "1.5", "12.50", "1.2550", "1500.000"};
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++)
        assert_int_equal(try_paying(saved[i]), SANAD_OK);
}

/* It may have been sent already, so it is neither refused nor mended. */
static void an_imported_amount_goes_as_it_is_and_is_not_counted(void **state G_GNUC_UNUSED)
{
    const char *body = json("{'subscriber_id':'" ALI "','amount':'1.500'}");
    assert_int_equal(sanad_outbox_import(world.outbox, "", "1", NULL, "/v1/payments", body, NULL),
                     SANAD_OK);
    assert_balance(ALI, "1000.00");
    assert_at(account(ALI), "pending.0.amount", "null");
    sync_now();
    assert_non_null(strstr(world.last_upload, body));
}

int test_numbers(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_number_is_saved_only_if_the_server_takes_it),
        TEST(nested_numbers_and_corrections_are_checked_too),
        TEST(before_its_first_sync_a_phone_refuses_what_may_be_thousands),
        TEST(an_imported_amount_goes_as_it_is_and_is_not_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
