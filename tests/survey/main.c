/* Progress and failures go to standard error. The table is printed only if every answer was right.
 */
#include "survey.h"

#include <unistd.h>

enum {
    EXIT_USAGE = 2,
    SMALL_SHARE = 50,
    LARGE_MULTIPLE = 10,
    LEAST_USUAL = 1000,
    MOST_USUAL = 10000 /* the large one's sheet is then as long as an import may be */
};

static int subscribers[SIZES];

static int fill(void **state)
{
    fill_stack(subscribers);
    return story_end(state);
}

static void at_each_size(void **state)
{
    void (*const *part)(const struct site *site) = *state;
    note_stage(NULL);
    for (enum size size = 0; size < SIZES; size++) {
        figures_at(size);
        const struct site *site = open_site(size);
        await_relays();
        (*part)(site);
        story_end(NULL);
    }
    note_stage("Done");
}

#define PART(name)                                                             \
    {                                                                          \
#name, at_each_size, NULL, story_end, &(void (*)(const struct site *)) \
        {                                                                      \
            survey_##name                                                      \
        }                                                                      \
    }

/* Those that only read come first, and `verify` checks what the others wrote. */
static int run_parts(void)
{
    const struct CMUnitTest parts[] = {
        PART(reads),    PART(search), PART(traces),  PART(reports),        PART(exports),
        PART(feed),     PART(phone),  PART(imports), PART(reconciliation), PART(providers),
        PART(messages), PART(close),  PART(verify)};
    return cmocka_run_group_tests(parts, fill, NULL);
}

int main(int argc, char **argv)
{
    int usual = 5000;
    g_autofree char *only = NULL;
    gboolean only_check = FALSE;
    const GOptionEntry entries[] = {
        {"usual", 0, 0, G_OPTION_ARG_INT, &usual,
         "Subscribers at the usual station (5000); the others have a fiftieth and ten times", "N"},
        {"only", 0, 0, G_OPTION_ARG_STRING, &only, "Only the parts that match, such as 'rep*'",
         "PATTERN"},
        {"check-options", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &only_check, NULL, NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error) || argc > 1 || usual < LEAST_USUAL ||
        usual > MOST_USUAL) {
        g_printerr("sanad-survey: %s\n", error != NULL ? error->message
                                         : argc > 1    ? "it takes only options; see --help"
                                                       : "--usual takes 1000 to 10000");
        return EXIT_USAGE;
    }
    if (only_check)
        return 0;

    subscribers[SMALL] = usual / SMALL_SHARE;
    subscribers[USUAL] = usual;
    subscribers[LARGE] = usual * LARGE_MULTIPLE;
    FILE *table = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    stories_begin(only);
    bool right = run_parts() == 0;
    if (right)
        figures_print(table, subscribers);
    return fclose(table) != 0 || !right;
}
