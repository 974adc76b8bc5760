#include "base/log.h"
#include "base/settings.h"
#include "cli/cli.h"

#include <locale.h>

enum {
    EXIT_USAGE = 2
};

static struct options options;

/* An option's value is taken as the bytes given, whatever the locale. */
#define OPTION(name, field, value, meaning)                               \
    {                                                                     \
        name, 0, 0, G_OPTION_ARG_FILENAME, &options.field, meaning, value \
    }

static const GOptionEntry every_option[] = {
    OPTION("station", station, "ID", "The station"),
    OPTION("member", member, "ID", "The member"),
    OPTION("device", device, "ID", "The device"),
    OPTION("name", name, "TEXT", "Its name"),
    OPTION("role", role, "ROLE", "manager or collector"),
    OPTION("currency", currency, "CODE", "ISO 4217, such as YER"),
    OPTION("timezone", timezone, "ZONE", "Such as Asia/Aden"),
    OPTION("country", country, "CODE", "ISO 3166, such as YE"),
    OPTION("cycle", cycle, "CYCLE",
           "How often the fixed fee falls due: month (the default), 15-days or 10-days"),
    OPTION("manager", manager, "TEXT", "The first manager's name"),
    OPTION("token-sha256", token_sha256, "HEX",
           "The hash of a token that the phone made; without it, one is made and shown"),
    {"json", 0, 0, G_OPTION_ARG_NONE, &options.json, "Print JSON", NULL},
};

static const struct command {
    const char *noun, *verb;
    const char *required, *optional; /* options, separated by spaces */
    int (*run)(const struct options *options);
    const char *summary;
} commands[] = {
    {"migrate", NULL, "", "", run_migrate, "Bring the schema, roles and topics up to date"},
    {"verify", NULL, "", "station", run_verify, "Check the books against themselves"},
    {"station", "create", "name currency timezone country", "cycle manager json",
     run_station_create, "Make a station, with its first manager and their token"},
    {"station", "list", "", "json", run_station_list, "List the stations"},
    {"member", "add", "station name role", "json", run_member_add,
     "Add a member, with an approved device and its token"},
    {"member", "edit", "station member", "name role json", run_member_edit,
     "Change a member's name or role"},
    {"member", "list", "station", "json", run_member_list, "List a station's members"},
    {"device", "enrol", "station member", "name token-sha256 json", run_device_enrol,
     "Enrol a device, which then awaits approval"},
    {"device", "approve", "station device", "json", run_device_approve, "Let a device sign in"},
    {"device", "revoke", "station device", "json", run_device_revoke, "Shut a device out for good"},
    {"device", "list", "station", "json", run_device_list, "List a station's devices"},
};

static void print_help(FILE *out)
{
    (void)fputs("Usage: sanad COMMAND [OPTION...]\n\nCommands (each has its own --help):\n", out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *words = g_strjoin(" ", commands[i].noun, commands[i].verb, NULL);
        (void)fprintf(out, "  %-16s %s\n", words, commands[i].summary);
    }
    (void)fputs(
        "\nSANAD_DATABASE_URL must be the owner's. `migrate` needs SANAD_KAFKA_BROKERS too.\n\n",
        out);
    settings_print_help(out);
}

static const struct command *find_command(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i].noun, argv[1]) &&
            (commands[i].verb == NULL || g_strcmp0(commands[i].verb, argv[2]) == 0))
            return &commands[i];
    return NULL;
}

static bool lists(const char *names, const GOptionEntry *option)
{
    g_auto(GStrv) each = g_strsplit(names, " ", 0);
    return g_strv_contains((const char *const *)each, option->long_name);
}

static GOptionContext *options_of(const struct command *command)
{
    g_autofree char *words = g_strjoin(" ", "sanad", command->noun, command->verb, NULL);
    g_set_prgname(words);
    GOptionContext *context = g_option_context_new(NULL);
    g_autofree char *summary = g_strdup_printf(
        "%s.%s%s", command->summary, *command->required ? "\nRequired: " : "", command->required);
    g_option_context_set_summary(context, summary);
    for (size_t i = 0; i < G_N_ELEMENTS(every_option); i++)
        if (lists(command->required, &every_option[i]) ||
            lists(command->optional, &every_option[i]))
            g_option_context_add_main_entries(context, (GOptionEntry[]){every_option[i], {0}},
                                              NULL);
    return context;
}

/* NULL if the arguments are in order. The caller frees it. */
static char *parse_options(const struct command *command, int argc, char **argv)
{
    g_autoptr(GOptionContext) context = options_of(command);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return g_strdup(error->message);
    if (argc > 1)
        return g_strdup_printf("unexpected argument %s", argv[1]);
    for (size_t i = 0; i < G_N_ELEMENTS(every_option); i++) {
        const GOptionEntry *option = &every_option[i];
        const char *value = option->arg == G_OPTION_ARG_NONE ? "" : *(char **)option->arg_data;
        if (value == NULL && lists(command->required, option))
            return g_strdup_printf("--%s is required", option->long_name);
        if (value != NULL && !g_utf8_validate(value, -1, NULL))
            return g_strdup_printf("--%s is not UTF-8", option->long_name);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    if (g_strcmp0(argv[1], "--version") == 0)
        return puts("sanad " SANAD_VERSION) < 0;
    const struct command *command = find_command(argc, argv);
    if (command == NULL) {
        bool asked =
            argc > 1 && (g_str_equal(argv[argc - 1], "--help") || g_str_equal(argv[1], "-h"));
        if (!asked && argc > 1)
            (void)fputs("sanad: there is no such command\n\n", stderr);
        print_help(asked ? stdout : stderr);
        return asked ? 0 : EXIT_USAGE;
    }
    int words = command->verb == NULL ? 1 : 2;
    g_autofree char *mistake = parse_options(command, argc - words, argv + words);
    if (mistake != NULL) {
        log_error(mistake, "see", "--help");
        return EXIT_USAGE;
    }
    settings_load();
    return command->run(&options);
}
