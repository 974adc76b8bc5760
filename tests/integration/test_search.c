/* Finding a subscriber by part of a name, phone, account number or serial, however it is typed. */
#include "core/folding.h"
#include "support/harness.h"
#include "vectors/vectors.h"

/* A search looks through a few pages of subscribers before it turns to its index. */
enum {
    CROWD = 40
};

enum {
    MOST_BYTES_INDEXED = 19000
};

static const char *add(const struct station *station, const char *fields)
{
    return assert_applied(post(station->manager, "/v1/subscribers", "{%s}", json("%s", fields)))
        ->key;
}

static void add_crowd(const struct station *station)
{
    struct request crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++)
        crowd[i] = prepare(station->manager, "/v1/subscribers", "{'name':'Bystander'}");
    assert_status(ask(upload_of(station->manager, crowd, CROWD)), 200);
}

/* The names found, joined by commas. */
static const char *found_in_pages(const struct station *station, const char *words, int limit)
{
    const char *names = "";
    const char *q = keep(g_uri_escape_string(words, NULL, FALSE), g_free);
    for (const char *after = ""; after != NULL;) {
        const struct answer *page = assert_status(
            get(station->collector, "/v1/subscribers?limit=%d&q=%s%s", limit, q, after), 200);
        for (size_t i = 0; i < json_array_size(json_at(page->json, "items")); i++)
            names = text("%s,%s", names, field(page, text("items.%zu.name", i)));
        const char *cursor = json_string_value(json_at(page->json, "next_cursor"));
        after = cursor != NULL ? text("&cursor=%s", cursor) : NULL;
    }
    return *names != '\0' ? names + 1 : names;
}

static const char *found(const struct station *station, const char *words)
{
    return found_in_pages(station, words, 1);
}

static const char *add_from(const struct station *station, const char *path, const json_t *body)
{
    struct request request = {station->manager, path, new_key(),
                              .body = keep(json_dumps(body, 0), free)};
    return assert_applied(ask(request))->key;
}

static void add_people(const struct station *station)
{
    EACH_VECTOR (person, "search", "people") {
        json_auto_t *subscriber = json_copy(person);
        json_object_del(subscriber, "serials");
        const char *id = add_from(station, "/v1/subscribers", subscriber);
        const json_t *serials = json_object_get(person, "serials");
        for (size_t i = 0; i < json_array_size(serials); i++) {
            json_auto_t *meter = json_pack("{ss sO si}", "subscriber_id", id, "serial",
                                           json_array_get(serials, i), "initial_reading", 0);
            add_from(station, "/v1/meters", meter);
        }
    }
}

static const char *names_expected(const json_t *query)
{
    const char *names = "";
    EACH_VECTOR (person, "search", "people")
        if (vector_finds(query, vector_text(person, "name")))
            names = text("%s,%s", names, vector_text(person, "name"));
    return *names != '\0' ? names + 1 : names;
}

/* In pages of one, and then in one page, which needs no index unless there is a crowd. */
static void assert_searches(const struct station *station)
{
    EACH_VECTOR (query, "search", "queries") {
        const char *words = vector_text(query, "words"), *expected = names_expected(query);
        for (int limit = 1; limit <= 21; limit += 20) {
            const char *names = found_in_pages(station, words, limit);
            assert_that(g_str_equal(names, expected), "%s found \"%s\", not \"%s\"", words, names,
                        expected);
        }
    }
}

static void sql_folds_text_as_the_vectors_say(void **state G_GNUC_UNUSED)
{
    EACH_VECTOR (vector, "search", "keys")
        assert_sql(vector_text(vector, "key"), "SELECT search_key($$%s$$)",
                   vector_text(vector, "text"));
}

static void assert_same_key(const char *typed)
{
    assert_sql(keep(subscriber_key(typed, typed, typed), free),
               "SELECT subscriber_key(t, t, t) FROM (VALUES ($q$%s$q$)) given (t)", typed);
}

/* Unicode 15 added these, and PostgreSQL 15 has Unicode 14. */
static bool is_too_new(gunichar letter)
{
    return letter >= 0x1e030 && letter <= 0x1e08f;
}

static void sql_and_the_core_fold_every_letter_alike(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) letters = g_string_new(NULL);
    for (gunichar letter = ' '; letter < 0x30000; letter++) {
        if (g_unichar_isdefined(letter) && !is_too_new(letter))
            g_string_append_c(g_string_append_unichar(letters, letter), ' ');
        if (letter % 256 == 255) {
            assert_sql(keep(search_key(letters->str), free), "SELECT search_key($q$%s$q$)",
                       letters->str);
            assert_same_key(letters->str);
            g_string_truncate(letters, 0);
        }
    }
}

static void spelling_and_script_make_no_difference(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    add_people(station);
    assert_searches(station);
}

static void the_index_finds_the_same_people_behind_a_crowd(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    add_crowd(station);
    add_people(station);
    assert_searches(station);
}

static void pages_neither_skip_nor_repeat_a_match(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    add(station, "'name':'Salem 1'");
    add_crowd(station);
    add(station, "'name':'Salem 2'");
    add(station, "'name':'Salem 3'");
    add_crowd(station);
    add(station, "'name':'Salem 4'");
    assert_string_equal(found(station, "salem"), "Salem 1,Salem 2,Salem 3,Salem 4");
}

static void search_follows_edits_and_stays_in_its_station(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    add(new_station(), "'name':'Huda of elsewhere'");
    add_crowd(station);
    const char *id = add(station, "'name':'Salem'");
    assert_applied(post(station->manager, text("/v1/subscribers/%s/edit", id), "{'name':'Huda'}"));
    assert_string_equal(found(station, "salem"), "");
    assert_string_equal(found(station, "huda"), "Huda");

    assert_applied(post(station->manager, text("/v1/subscribers/%s/archive", id), "{}"));
    assert_field(get(station->manager, "/v1/subscribers?q=huda&limit=1&archived=false"), "items",
                 "[]");
    assert_string_equal(
        sql_in(session_as("ingress"), "SELECT name FROM search_subscribers('huda')"), "");
}

static void long_words_and_names_are_found_to_their_ends(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    add_crowd(station);
    const char *name = text("محمد ﷺ ﷲ %sالزبيري", repeated("ﻋﻼء بن ", 26));
    add(station, text("'name':'%s','phone':'771234567'", name));
    const char *const codes[] = {"AAAAAAAAAAAA1BBBBBBBBBBBB", "AAAAAAAAAAAA2BBBBBBBBBBBB"};
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        const char *owner = add(station, text("'name':'N%zu','account_number':'%s'", i, codes[i]));
        assert_applied(post(station->manager, "/v1/meters",
                            "{'subscriber_id':'%s','serial':'S%s','initial_reading':0}", owner,
                            codes[i]));
    }
    add(station, text("'name':'%s','account_number':'Z-77'", repeated("ﷺ", 200)));

    const char *const parts[] = {name, "الزبيري", "وسلم علاء", "771234567"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_string_equal(found(station, parts[i]), name);
    assert_string_equal(found(station, codes[1]), "N1");
    assert_string_equal(found(station, text("s%s", codes[0])), "N0");
    assert_string_equal(found(station, "z77"), repeated("ﷺ", 200));
    assert_string_equal(found(station, repeated("ﷺ", 200)), repeated("ﷺ", 200));
}

struct script {
    int first, letters, word_length;
};

static const char *random_text(GRand *random, struct script script, int length)
{
    GString *words = g_string_new(NULL);
    for (int i = 1; i <= length; i++) {
        int letter = script.first + g_rand_int_range(random, 0, script.letters);
        g_string_append_unichar(words, i % (script.word_length + 1) == 0 ? ' ' : (gunichar)letter);
    }
    return keep(g_string_free(words, FALSE), g_free);
}

/* Of the indexes' terms, for one subscriber and one meter whose fields are all full. */
static int64_t bytes_indexed(struct script script)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const char *name = random_text(random, script, 200), *phone = random_text(random, script, 40);
    const char *number = random_text(random, script, 64), *serial = random_text(random, script, 64);
    return sql_number("SELECT pg_column_size(search_terms(1, subscriber_key('%s', '%s', '%s')))"
                      " + pg_column_size(search_terms(1, serial_key('%s')))",
                      name, phone, number, serial);
}

static void no_script_takes_much_more_of_the_index_than_arabic(void **state G_GNUC_UNUSED)
{
    int64_t ordinary = bytes_indexed((struct script){0x0628, 19, 7});
    const struct script costly[] = {
        {0x3300, 88, 200},   /* each a whole word in katakana */
        {0x3380, 96, 200},   /* units */
        {0xfdf0, 13, 200},   /* Arabic words and phrases */
        {0xac00, 9999, 200}, /* Hangul syllables */
        {0x20000, 999, 200}, /* four bytes each */
        {0x20000, 999, 1},   /* each a word, whose term continues into the next */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(costly); i++)
        assert_in_range(bytes_indexed(costly[i]), 1, MIN(4 * ordinary, MOST_BYTES_INDEXED));
}

STORIES(STORY(sql_folds_text_as_the_vectors_say), STORY(sql_and_the_core_fold_every_letter_alike),
        STORY(spelling_and_script_make_no_difference),
        STORY(the_index_finds_the_same_people_behind_a_crowd),
        STORY(pages_neither_skip_nor_repeat_a_match),
        STORY(search_follows_edits_and_stays_in_its_station),
        STORY(long_words_and_names_are_found_to_their_ends),
        STORY(no_script_takes_much_more_of_the_index_than_arabic))
