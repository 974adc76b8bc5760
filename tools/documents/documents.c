#include "documents/documents.h"

#include "api/problems.h"
#include "base/settings.h"
#include "documents/openapi.h"

#include <string.h>

#define ERRORS_PAGE "docs/errors.md"
#define SETTINGS_PAGE "docs/operating.md"
#define END_MARKER "<!-- end -->"

/* The page, with the table in place of whatever lies between `marker` and END_MARKER. */
static char *page_with_table(const char *root, const char *page, const char *marker,
                             const GString *table, GString *faults)
{
    g_autofree char *path = g_build_filename(root, page, NULL);
    g_autofree char *text = NULL;
    const char *start = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, marker) : NULL;
    const char *end = start == NULL ? NULL : strstr(start, END_MARKER);
    if (end == NULL) {
        g_string_append_printf(faults, "%s needs %s and then " END_MARKER "\n", page, marker);
        return NULL;
    }
    return g_strdup_printf("%.*s%s\n%s%s", (int)(start - text), text, marker, table->str, end);
}

static char *make_errors_page(const char *root, GString *faults)
{
    g_autoptr(GString) table =
        g_string_new("| Code | Status | Action | Detail |\n|---|---|---|---|\n");
    for (enum problem problem = PROBLEM_NONE + 1; problem < PROBLEM_COUNT; problem++) {
        const struct problem_info *info = problem_info(problem);
        g_string_append_printf(table, "| `%s` | %d | %s | %s |\n", info->code, info->status,
                               problem_action(info->status, problem),
                               info->detail[LANGUAGE_ENGLISH]);
    }
    return page_with_table(root, ERRORS_PAGE, "<!-- errors -->", table, faults);
}

#define AS_ROW(name, fallback, least, most, meaning) {#name, fallback, meaning},

static char *make_settings_page(const char *root, GString *faults)
{
    static const char *const settings[][3] = {SETTING_LIST(AS_ROW)};
    g_autoptr(GString) table = g_string_new("| Setting | Default | Meaning |\n|---|---|---|\n");
    for (size_t i = 0; i < SETTING_COUNT; i++)
        g_string_append_printf(table, "| `SANAD_%s` | %s | %s |\n", settings[i][0],
                               settings[i][1] == NULL ? "" : settings[i][1], settings[i][2]);
    return page_with_table(root, SETTINGS_PAGE, "<!-- settings -->", table, faults);
}

const struct document documents[] = {
    {"proto/openapi.yaml", make_openapi},
    {ERRORS_PAGE, make_errors_page},
    {SETTINGS_PAGE, make_settings_page},
    {0},
};
