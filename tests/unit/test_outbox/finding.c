/* The phone finds whom the server finds: integration_search runs the same vectors. */
#include "vectors/vectors.h"
#include "world.h"

#include <sqlite3.h>

static const char *id_of_person(size_t place)
{
    return json("cccccccc-0000-4000-8000-%012zu", place);
}

/* The caller frees it. */
static json_t *account_of(json_t *person, const char *id)
{
    json_t *meters = json_array();
    const json_t *serials = json_object_get(person, "serials");
    for (size_t i = 0; i < json_array_size(serials); i++)
        json_array_append_new(meters, json_pack("{sO}", "serial", json_array_get(serials, i)));
    return json_pack("{ss ss sO so}", "type", "account", "id", id, "subscriber", person, "meters",
                     meters);
}

/* In place of Ali, who would be found too. */
static void given_people_in_the_copy(void)
{
    json_auto_t *items = json_array();
    json_auto_t *nobody = json_pack("{ss}", "name", "");
    json_array_append_new(items, account_of(nobody, ALI));
    EACH_VECTOR (person, "search", "people")
        json_array_append_new(items, account_of(person, id_of_person(json_array_size(items))));
    g_autofree char *dumped = json_dumps(items, JSON_EMBED);
    g_auto(GStrv) pieces = g_strsplit(dumped, "'", -1);
    g_autofree char *escaped = g_strjoinv("\\u0027", pieces);
    given_page(escaped, "", false);
    assert_at(sync_now(), "outcome", "done");
}

static void assert_queries(void)
{
    EACH_VECTOR (query, "search", "queries") {
        char *text = NULL;
        const char *words = vector_text(query, "words");
        const char *found = taken(sanad_outbox_find(world.outbox, words, 100, &text), &text);
        size_t count = json_array_size(json_object_get(query, "finds"));
        bool same = g_str_equal(at(found, json("%zu", count)), "(absent)");
        for (size_t i = 0; i < count; i++)
            same &= vector_finds(query, at(found, json("%zu.subscriber.name", i)));
        if (!same)
            fail_msg("%s found %s", words, found);
    }
}

static void the_copy_is_searched_as_the_server_searches(void **state G_GNUC_UNUSED)
{
    given_people_in_the_copy();
    assert_queries();
}

/* tests/upgrade opens a file that 0.1.0 itself has made. */
static void a_file_of_version_1_has_its_names_folded_again(void **state G_GNUC_UNUSED)
{
    given_people_in_the_copy();
    sanad_outbox_close(g_steal_pointer(&world.outbox));
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open(world.file, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db,
                                  "UPDATE names SET words = ' stale ', phone = NULL;"
                                  "PRAGMA user_version = 1",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    sqlite3_close(db);

    restart_app();
    assert_queries();
}

static void a_compound_name_is_exact_with_or_without_its_space(void **state G_GNUC_UNUSED)
{
    save("s", "/v1/subscribers", "{'name':'نور الدين'}");
    const char *const queries[][2] = {
        {"نورالدين", "true"}, {"نور الدين", "true"}, {"نورالد", "false"}, {"الدين نور", "false"}};
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        char *text = NULL;
        assert_at(taken(sanad_outbox_find(world.outbox, queries[i][0], 1, &text), &text), "0.exact",
                  queries[i][1]);
    }
}

int test_finding(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_copy_is_searched_as_the_server_searches),
        TEST(a_file_of_version_1_has_its_names_folded_again),
        TEST(a_compound_name_is_exact_with_or_without_its_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
