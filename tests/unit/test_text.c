#include "base/text.h"
#include "core/folding.h"
#include "core/typed.h"
#include "core/unicode.h"
#include "unit.h"
#include "vectors/vectors.h"

struct change {
    const char *from, *to;
};

static void digits_and_marks_of_any_script_become_ascii(void **state G_GNUC_UNUSED)
{
    static const struct change cases[] = {
        {"", ""},
        {"٠١٢٣٤٥٦٧٨٩", "0123456789"},
        {"۰۱۲۳۴۵۶۷۸۹", "0123456789"},
        {"١٬٥٠٠٫٢٥", "1,500.25"},
        {"\u200f+٩٦٧\u200e 77", "+967 77"},
        {"عداد ٧", "عداد 7"},
        {"½²", "½²"},
    };
    EACH_OF (cases, i) {
        g_autofree char *text = g_strdup(cases[i].from);
        text_plain_digits(text, ',');
        assert_string_equal(text, cases[i].to);
    }
}

static void trimming_takes_any_white_space_from_the_ends_only(void **state G_GNUC_UNUSED)
{
    static const struct change cases[] = {
        {"", ""}, {" \t\n", ""}, {" a b ", "a b"}, {"\u00a0علي\u2003", "علي"}};
    EACH_OF (cases, i) {
        g_autofree char *text = g_strdup(cases[i].from);
        assert_string_equal(text_trim(text), cases[i].to);
    }
}

static void bytes_that_are_not_utf8_are_kept_and_never_overrun(void **state G_GNUC_UNUSED)
{
    static const struct change cases[] = {{"٧\xd9", "7\xd9"},
                                          {"\xff ", "\xff"},
                                          {" \x80 ", "\x80"},
                                          {"\xf0\x9f٧", "\xf0\x9f"
                                                        "7"}};
    EACH_OF (cases, i) {
        g_autofree char *text = g_strdup(cases[i].from);
        text_plain_digits(text, ',');
        assert_string_equal(text_trim(text), cases[i].to);
    }
}

static void assert_decomposed_as_by_glib(gunichar letter)
{
    uint32_t ours[LONGEST_DECOMPOSITION], theirs[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    size_t count = g_unichar_fully_decompose(letter, TRUE, theirs, G_N_ELEMENTS(theirs));
    bool same = unicode_decompose(letter, ours) == count;
    for (size_t i = 0; same && i < count; i++)
        same = ours[i] == g_unichar_tolower(theirs[i]);
    check(same, "U+%04X", letter);
}

/* With a newer GLib, build the target unicode_tables. */
static void the_cores_unicode_is_glibs(void **state G_GNUC_UNUSED)
{
    for (gunichar letter = 1; letter <= 0x10ffff; letter++) {
        char bytes[LONGEST_UTF8 + 1] = "";
        const char *next = bytes, *end = utf8_put(bytes, letter);
        check(g_utf8_get_char(bytes) == letter && utf8_next(&next) == letter && next == end &&
                  unicode_digit(letter) == g_unichar_digit_value(letter) &&
                  unicode_is_space(letter) == g_unichar_isspace(letter) &&
                  unicode_is_format(letter) == (g_unichar_type(letter) == G_UNICODE_FORMAT),
              "U+%04X", letter);
        assert_decomposed_as_by_glib(letter);
    }
}

static void a_search_key_has_one_spelling(void **state G_GNUC_UNUSED)
{
    EACH_VECTOR (vector, "search", "keys") {
        char *key = search_key(vector_text(vector, "text"));
        assert_string_equal(key, vector_text(vector, "key"));
        free(key);
    }
}

static void folding_drops_case_spaces_and_compatibility_forms(void **state G_GNUC_UNUSED)
{
    static const struct change cases[] = {
        {"", ""},         {" Ab\t1\u00a02 ", "ab12"}, {"ＡＢ１２", "ab12"}, {"Straße", "strasse"},
        {"E\u0301", "é"}, {"\ufefb", "لا"},           {"A-1", "a-1"},
    };
    EACH_OF (cases, i) {
        g_autofree char *folded = text_folded(cases[i].from);
        assert_string_equal(folded, cases[i].to);
    }
}

static void a_digest_is_one_for_all_spellings_within_a_scope(void **state G_GNUC_UNUSED)
{
    struct id digest = text_digest("Kuraimi", "AB 12");
    assert_true(id_equal(digest, text_digest("kura imi", "ab12")));
    assert_false(id_equal(digest, text_digest("Jawali", "AB 12")));
    assert_false(id_equal(digest, text_digest("KuraimiA", "B 12")));
    assert_false(id_equal(digest, text_digest(NULL, "Kuraimi AB 12")));
    /* Digests are stored. This one begins `printf 'kuraimi ab12' | sha256sum`. */
    assert_string_equal(id_text(digest).text, "3d77f54d-41f6-35d6-c55b-a5818f6f5ae4");
}

static void any_text_becomes_a_json_string(void **state G_GNUC_UNUSED)
{
    static const struct change cases[] = {{"", "\"\""},
                                          {"علي", "\"علي\""},
                                          {"a\"b\\c\n", "\"a\\\"b\\\\c\\n\""},
                                          {"\xff", "\"\ufffd\""}};
    EACH_OF (cases, i) {
        g_autoptr(GString) out = g_string_new("");
        text_append_json(out, cases[i].from);
        assert_string_equal(out->str, cases[i].to);
    }
}

TESTS(RUN(digits_and_marks_of_any_script_become_ascii),
      RUN(trimming_takes_any_white_space_from_the_ends_only),
      RUN(bytes_that_are_not_utf8_are_kept_and_never_overrun), RUN(the_cores_unicode_is_glibs),
      RUN(a_search_key_has_one_spelling), RUN(folding_drops_case_spaces_and_compatibility_forms),
      RUN(a_digest_is_one_for_all_spellings_within_a_scope), RUN(any_text_becomes_a_json_string))
