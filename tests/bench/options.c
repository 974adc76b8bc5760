#include "options.h"

#include <stdlib.h>

#define USUAL_CASES "single,sync,invoices,mixed,hot,replays,lone,open"

static char *describe_cases(void)
{
    GString *text = g_string_new("Cases:\n");
    for (const struct bench_case *each = bench_cases; each->name != NULL; each++)
        g_string_append_printf(text, "  %-11s%s\n", each->name, each->description);
    return g_string_free(text, FALSE);
}

static GPtrArray *choose_cases(const char *list)
{
    GPtrArray *cases = g_ptr_array_new();
    if (g_str_equal(list, "all")) {
        for (const struct bench_case *each = bench_cases; each->name != NULL; each++)
            g_ptr_array_add(cases, (void *)each);
        return cases;
    }
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name != NULL; name++) {
        if (bench_case_named(*name) == NULL)
            fail("there is no case \"%s\"; see --help", *name);
        g_ptr_array_add(cases, (void *)bench_case_named(*name));
    }
    return cases;
}

static void require_range(const char *name, int value, int least, int most)
{
    if (value < least || value > most)
        fail("--%s takes a number from %d to %d", name, least, most);
}

static void check(const struct options *options)
{
    int smallest_world = STATIONS * UPLOAD_SIZE;
    require_range("seconds", options->seconds, 1, 3600);
    require_range("warm-up", options->warm_up_seconds, 0, 3600);
    require_range("connections", options->connections, 1, 16000);
    require_range("uploaders", options->uploaders, 1, 1000);
    require_range("queued", options->queued, 1, 100000000);
    require_range("stored", options->stored, 0, 1000000000);
    require_range("subscribers", options->subscribers, smallest_world, 10000000);
    if (options->subscribers % smallest_world != 0)
        fail("--subscribers takes a multiple of %d", smallest_world);
    if (!(options->yardstick >= 0))
        fail("--yardstick takes a positive number");
    if (options->cases->len == 0)
        fail("--cases names no case");
}

struct options options_parse(int argc, char **argv)
{
    struct options options = {.seconds = 10,
                              .warm_up_seconds = 6,
                              .subscribers = 100000,
                              .connections = 1024,
                              .uploaders = 40,
                              .queued = 1000000,
                              .stored = 5000000};
    g_autofree char *case_list = NULL;
    gboolean only_check = FALSE;
    const GOptionEntry entries[] = {
        {"cases", 0, 0, G_OPTION_ARG_STRING, &case_list,
         "Cases to run, in order, or all (" USUAL_CASES ")", "A,B"},
        {"seconds", 0, 0, G_OPTION_ARG_INT, &options.seconds,
         "Length of each case and each pgbench run (10)", "N"},
        {"warm-up", 0, 0, G_OPTION_ARG_INT, &options.warm_up_seconds,
         "Seconds of load before the first case (6)", "N"},
        {"subscribers", 0, 0, G_OPTION_ARG_INT, &options.subscribers,
         "Subscribers over the 20 stations (100000)", "N"},
        {"connections", 0, 0, G_OPTION_ARG_INT, &options.connections,
         "Connections that send single operations (1024)", "N"},
        {"uploaders", 0, 0, G_OPTION_ARG_INT, &options.uploaders,
         "Connections that upload 100 operations a request (40)", "N"},
        {"queued", 0, 0, G_OPTION_ARG_INT, &options.queued, "Payments of the flood (1000000)", "N"},
        {"stored", 0, 0, G_OPTION_ARG_INT, &options.stored, "Payments of the full books (5000000)",
         "N"},
        {"yardstick", 0, 0, G_OPTION_ARG_DOUBLE, &options.yardstick,
         "Take Y as known, and skip pgbench", "Y"},
        {"no-verify", 0, 0, G_OPTION_ARG_NONE, &options.skip_verify, "Skip sanad verify", NULL},
        {"check-options", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &only_check, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autofree char *cases = describe_cases();
    g_autoptr(GError) error = NULL;
    g_option_context_set_summary(context, "Measures the stack whose env file has been sourced.");
    g_option_context_set_description(context, cases);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error))
        fail("%s", error->message);
    if (argc > 1)
        fail("unexpected argument %s", argv[1]);

    options.cases = choose_cases(case_list != NULL ? case_list : USUAL_CASES);
    check(&options);
    if (only_check)
        exit(EXIT_SUCCESS);
    return options;
}
