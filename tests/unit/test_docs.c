/* The docs' tables of errors and settings come from the code's own lists. To rewrite them, run this
 * with SANAD_REWRITE_DOCS=1. */
#include "api/problems.h"
#include "base/settings.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void assert_page_has(const char *page, const char *marker, const GString *table)
{
    g_autofree char *path = g_build_filename(SANAD_SOURCE_DIR, "docs", page, NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    const char *start = strstr(text, marker);
    assert_non_null(start);
    start += strlen(marker);
    const char *end = strstr(start, "<!-- end -->");
    assert_non_null(end);

    g_autofree char *right =
        g_strdup_printf("%.*s\n%s%s", (int)(start - text), text, table->str, end);
    if (g_getenv("SANAD_REWRITE_DOCS") != NULL)
        assert_true(g_file_set_contents(path, right, -1, NULL));
    else if (!g_str_equal(text, right))
        fail_msg("docs/%s is out of date: run this test with SANAD_REWRITE_DOCS=1", page);
}

static void the_errors_page_is_the_catalogue(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) table =
        g_string_new("| Code | Status | Action | Detail |\n|---|---|---|---|\n");
    for (enum problem problem = 1; problem < PROBLEM_COUNT; problem++) {
        const struct problem_info *info = problem_info(problem);
        g_string_append_printf(table, "| `%s` | %d | %s | %s |\n", info->code, info->status,
                               problem_action(info->status, problem),
                               info->detail[LANGUAGE_ENGLISH]);
    }
    assert_page_has("errors.md", "<!-- errors -->", table);
}

#define AS_ROW(name, fallback, least, most, meaning) {#name, fallback, meaning},

static void the_operating_page_lists_every_setting(G_GNUC_UNUSED void **state)
{
    static const char *const settings[][3] = {SETTING_LIST(AS_ROW)};
    g_autoptr(GString) table = g_string_new("| Setting | Default | Meaning |\n|---|---|---|\n");
    for (size_t i = 0; i < SETTING_COUNT; i++)
        g_string_append_printf(table, "| `SANAD_%s` | %s | %s |\n", settings[i][0],
                               settings[i][1] == NULL ? "" : settings[i][1], settings[i][2]);
    assert_page_has("operating.md", "<!-- settings -->", table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_errors_page_is_the_catalogue),
        cmocka_unit_test(the_operating_page_lists_every_setting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
