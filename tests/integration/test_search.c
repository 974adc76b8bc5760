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

STORIES(STORY(spelling_and_script_make_no_difference),
        STORY(the_index_finds_the_same_people_behind_a_crowd),
        STORY(pages_neither_skip_nor_repeat_a_match),
        STORY(search_follows_edits_and_stays_in_its_station))
