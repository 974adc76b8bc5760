/* Finding a subscriber by part of a name, phone, account number or serial, however it is typed. */
#include "support/harness.h"

/* A search looks through a few pages of subscribers before it turns to its index. */
enum {
    CROWD = 40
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

/* The names found, joined by commas, in pages of one. */
static const char *found(const struct station *station, const char *words)
{
    const char *names = "";
    const char *q = keep(g_uri_escape_string(words, NULL, FALSE), g_free);
    for (const char *after = ""; after != NULL;) {
        const struct answer *page =
            assert_status(get(station->collector, "/v1/subscribers?limit=1&q=%s%s", q, after), 200);
        if (field(page, "items.0.name") != NULL)
            names = text("%s,%s", names, field(page, "items.0.name"));
        const char *cursor = json_string_value(json_at(page->json, "next_cursor"));
        after = cursor != NULL ? text("&cursor=%s", cursor) : NULL;
    }
    return *names != '\0' ? names + 1 : names;
}

static void add_people(const struct station *station)
{
    add(station, "'name':'احمد علي','phone':'+967 771-234-567'");
    add(station, "'name':'فاطمه مصطفى','account_number':'AB 0042','phone':'733000111'");
    add(station, "'name':'عَبْدُ الله أحمـــد','phone':'0713 000 111'");
    add(station, "'name':'100% Cafe\\u0301_\\\\'");
    const char *owner = add(station, "'name':'O\\u0027Brien'");
    for (int i = 1; i <= 2; i++)
        assert_applied(post(station->manager, "/v1/meters",
                            "{'subscriber_id':'%s','serial':'Xq-٩٩%d','initial_reading':0}", owner,
                            i));
}

static void assert_searches(const struct station *station)
{
    static const char *const ahmads = "احمد علي,عَبْدُ الله أحمـــد";
    static const char *const cafe = "100% Cafe\xcc\x81_\\";
    const struct {
        const char *words, *names;
    } searches[] = {
        {"أحمد", ahmads},
        {"إِحْمَـد", ahmads},
        {"حمد", ahmads},
        {"على  احمد", "احمد علي"},
        {"فاطمة", "فاطمه مصطفى"},
        {"مصطفي", "فاطمه مصطفى"},
        {"ﻓﺎﻃﻤﺔ", "فاطمه مصطفى"},
        {"عبدالله", "عَبْدُ الله أحمـــد"},
        {"771234567", "احمد علي"},
        {"+٩٦٧ ۷۷۱", "احمد علي"},
        {"0771234567", "احمد علي"},
        {"00967771234567", "احمد علي"},
        {"0733000111", "فاطمه مصطفى"},
        {"+967 733 000 111", "فاطمه مصطفى"},
        {"٠٠٩٦٧٧٣٣٠٠٠١١١", "فاطمه مصطفى"},
        {"+967713000111", "عَبْدُ الله أحمـــد"},
        {"0783000111", ""},
        {"+966771234567", ""},
        {"4567", "احمد علي"},
        {"ab0042", "فاطمه مصطفى"},
        {"xq99", "O'Brien"},
        {"XQ-992", "O'Brien"},
        {"o'b", "O'Brien"},
        {"CAFÉ", cafe},
        {"%", cafe},
        {"_", cafe},
        {"\\", cafe},
        {"ا_مد", ""},
        {"ا%د", ""},
        {"احمد فاطمة", ""},
        {"':* | !(", ""},
        {"ـــ", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        const char *names = found(station, searches[i].words);
        assert_that(g_str_equal(names, searches[i].names), "%s found \"%s\", not \"%s\"",
                    searches[i].words, names, searches[i].names);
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
    };
    for (size_t i = 0; i < G_N_ELEMENTS(costly); i++)
        assert_in_range(bytes_indexed(costly[i]), 1, 4 * ordinary);
}

STORIES(STORY(spelling_and_script_make_no_difference),
        STORY(the_index_finds_the_same_people_behind_a_crowd),
        STORY(pages_neither_skip_nor_repeat_a_match),
        STORY(search_follows_edits_and_stays_in_its_station),
        STORY(long_words_and_names_are_found_to_their_ends),
        STORY(no_script_takes_much_more_of_the_index_than_arabic))
