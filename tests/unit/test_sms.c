/* Phone numbers, segments and templates. */
#include "messaging/segments.h"
#include "messaging/template.h"
#include "sms/phones.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void phones_become_e164_by_the_stations_country(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][3] = {
        {"YE", "771234567", "+967771234567"},
        {"YE", "0771234567", "+967771234567"},
        {"YE", "00967 77 123 4567", "+967771234567"},
        {"YE", "967771234567", "+967771234567"},
        {"YE", "+967 (0)77-123-4567", "+967771234567"},
        {"YE", "+00967771234567", "+967771234567"},
        {"YE", "+966 51 234 5678", "+966512345678"},
        {"SA", "0512345678", "+966512345678"},
        {"UG", "0712 345678", "+256712345678"},
        {"US", "1 (201) 555-0123", "+12015550123"},
        {"US", "506 234 5678", "+15062345678"}, /* Canada shares the code */
        {"US", "011 967 771234567", "+967771234567"},
        {"AR", "011 15-2345-6789", "+5491123456789"}, /* the prefix is rewritten */
        {"RU", "8 912 345-67-89", "+79123456789"},
        {"AQ", "+967771234567", "+967771234567"}, /* a country without numbers of its own */
        {"AQ", "771234567", "bad"},
        {"SA", "771234567", "bad"},
        {"YE", "0781234567", "+967781234567"}, /* newer than Debian 12's data */
        {"YE", "681234567", "bad"},
        {"GB", "070 1234 5678", "bad"}, /* like a mobile, but a personal number */
        {"YE", "01 234 567", "bad"},    /* a fixed line */
        {"YE", "77123456", "bad"},
        {"YE", "7712345678", "bad"},
        {"YE", "+771234567", "bad"},
        {"YE", "771234567 or 731234567", "bad"},
        {"YE", "+999771234567", "bad"},
        {"YE", "+", "bad"},
        {"YE", "00", "bad"},
        {"YE", "", "bad"},
    };
    struct phones *phones = phones_new();
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) { /* the second time, from memory */
        const char *const *each = cases[i % G_N_ELEMENTS(cases)];
        const char *number = phone_e164(phones, each[0], each[1]);
        if (!g_str_equal(number != NULL ? number : "bad", each[2]))
            fail_msg("%s in %s is %s, not %s", each[1], each[0], number, each[2]);
    }
    phones_free(phones);
}

static void segments_are_counted_by_filling_them(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *piece;
        int times;
        const char *ending;
        struct segments expected;
    } cases[] = {
        {"a", 160, "", {false, 1}},  {"a", 161, "", {false, 2}},   {"a", 306, "", {false, 2}},
        {"a", 307, "", {false, 3}},  {"س", 70, "", {true, 1}},     {"س", 71, "", {true, 2}},
        {"س", 134, "", {true, 2}},   {"س", 135, "", {true, 3}},    {"é", 158, "€", {false, 1}},
        {"é", 159, "[", {false, 2}}, {"€", 153, "", {false, 3}},   {"a", 69, "`", {true, 1}},
        {"a", 70, "٣", {true, 2}},   {"a", 70, "\t", {true, 2}},   {"😀", 35, "", {true, 1}},
        {"😀", 67, "", {true, 3}},    {"@", 159, "\n", {false, 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int time = 0; time < cases[i].times; time++)
            g_string_append(text, cases[i].piece);
        struct segments segments = segments_of(g_string_append(text, cases[i].ending)->str);
        if (segments.ucs2 != cases[i].expected.ucs2 || segments.count != cases[i].expected.count)
            fail_msg("case %zu has %d parts in %s", i, segments.count, encoding_name(segments));
    }
}

static void a_template_may_only_name_what_its_occasion_has(void **state G_GNUC_UNUSED)
{
    struct complaint complaint;
    assert_true(template_check("{name}{amount} {reading}", OCCASION_INVOICE, &complaint));
    assert_true(template_check("No placeholder", OCCASION_REMINDER, &complaint));
    static const char *const wrong[] = {"{reading}",  "{Amount}", "{amount",   "amount}",
                                        "{{amount}}", "{}",       "{ amount }"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_false(template_check(wrong[i], OCCASION_PAYMENT, &complaint));
    assert_string_equal(complaint.limit, "{amount} {balance} {standing} {currency} {station} "
                                         "{name} {account_number}");
}

static void a_value_is_never_read_as_a_template(void **state G_GNUC_UNUSED)
{
    struct sms_facts facts = {SMS_ENGLISH, "Noor", "KWD", 3,
                              "{amount}",  NULL,   1500,  .balance = -250};
    g_autoptr(GString) text = g_string_new("old");

    template_fill(text, "{name}{account_number}: {amount} {currency}, {balance}. {standing} {new}",
                  &facts);

    assert_string_equal(text->str, "{amount}: 1.5 KWD, -0.25. Your credit is 0.25 {new}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phones_become_e164_by_the_stations_country),
        cmocka_unit_test(segments_are_counted_by_filling_them),
        cmocka_unit_test(a_template_may_only_name_what_its_occasion_has),
        cmocka_unit_test(a_value_is_never_read_as_a_template),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
