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

#define FLAG(name, field, meaning)                                   \
    {                                                                \
        name, 0, 0, G_OPTION_ARG_NONE, &options.field, meaning, NULL \
    }

#define SHEET_OPTIONS "column encoding decimal-mark date-order json"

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
    OPTION("provider", provider, "NAME", "As its payments name it: stripe, mtn_momo or a bank"),
    OPTION("from", from, "DATE", "The first day, such as 2026-10-01"),
    OPTION("until", until, "DATE", "The day after the last"),
    OPTION("date", date, "DATE", "Of the opening balances, or of readings that give none"),
    {"column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.columns,
     "Names a column whose header is not recognised, or with - an absent one", "NAME=HEADER"},
    OPTION("encoding", encoding, "NAME", "Of a file that is not UTF-8, such as windows-1256"),
    OPTION("decimal-mark", decimal_mark, "MARK", "point or comma, where 1,500 could be either"),
    OPTION("date-order", date_order, "ORDER", "dmy or mdy, where 01/02/2026 could be either"),
    OPTION("subscriber", subscriber, "ID", "Only this subscriber's"),
    OPTION("format", format, "FORMAT", "csv (the default) or, for the journal, hledger"),
    OPTION("output", output, "FILE", "Where to write it, in place of the standard output"),
    OPTION("note", note, "TEXT", "Why, for whoever looks later"),
    FLAG("all", all, "Also those that were replayed or dismissed"),
    FLAG("dry-run", dry_run, "Say what would be done, and change nothing"),
    FLAG("allow-lookalikes", allow_lookalikes, "Add even those who are just like one in the books"),
    FLAG("recover-afterwards", recover_afterwards,
         "Go on though commands are lost, and leave them to this release's `sanad recover`"),
    FLAG("json", json, "Print JSON"),
};

static const struct command {
    const char *noun, *verb, *operand;
    const char *required, *optional; /* options, separated by spaces */
    int (*run)(const struct options *options);
    const char *summary;
} commands[] = {
    {"migrate", NULL, NULL, "", "recover-afterwards", run_migrate,
     "Bring the schema, roles and topics up to date"},
    {"verify", NULL, NULL, "", "station", run_verify, "Check the books against themselves"},
    {"status", NULL, NULL, "", "json", run_status,
     "Show what is waiting or wrong; exit with 1 if it needs attention, 3 if unknown"},
    {"set-aside", NULL, "KEY", "station", "", run_set_aside,
     "Send the command that holds a station to its review queue, so that the rest go on"},
    {"dead-letters", "show", "LETTER", "", "json", run_dead_letters_show,
     "Show a dead letter whole, with its commands' keys"},
    {"dead-letters", "replay", "LETTER", "", "", run_dead_letters_replay,
     "Send a dead letter, or all that are open, back to its topic"},
    {"dead-letters", "dismiss", "LETTER", "note", "", run_dead_letters_dismiss,
     "Close a dead letter, or all that are open, without replaying it"},
    {"dead-letters", NULL, NULL, "", "all json", run_dead_letters_list,
     "List the open dead letters, and why each died"},
    {"partitions", NULL, "COUNT", "", "dry-run", run_partitions,
     "Give the topics more partitions, once no command is queued or can be"},
    {"reseal", NULL, NULL, "", "station dry-run", run_reseal,
     "Seal the stored credentials again, under the first of SANAD_SECRET_KEYS"},
    {"recover", NULL, NULL, "", "dry-run json", run_recover,
     "After a restore or a failover, replay the lost commands from Kafka"},
    {"station", "create", NULL, "name currency timezone country", "cycle manager json",
     run_station_create, "Make a station, with its first manager and their token"},
    {"station", "list", NULL, "", "json", run_station_list, "List the stations"},
    {"member", "add", NULL, "station name role", "json", run_member_add,
     "Add a member, with an approved device and its token"},
    {"member", "edit", NULL, "station member", "name role json", run_member_edit,
     "Change a member's name or role"},
    {"member", "list", NULL, "station", "json", run_member_list, "List a station's members"},
    {"device", "enrol", NULL, "station member", "name token-sha256 json", run_device_enrol,
     "Enrol a device, which then awaits approval"},
    {"device", "approve", NULL, "station device", "json", run_device_approve,
     "Let a device sign in"},
    {"device", "revoke", NULL, "station device", "json", run_device_revoke,
     "Shut a device out for good"},
    {"device", "list", NULL, "station", "json", run_device_list, "List a station's devices"},
    {"import", "subscribers", "FILE", "", "dry-run date allow-lookalikes " SHEET_OPTIONS,
     run_import_subscribers, "Add subscribers, meters and opening balances from a CSV file"},
    {"import", "readings", "FILE", "", "dry-run date " SHEET_OPTIONS, run_import_readings,
     "Bill a round of readings from a CSV file"},
    {"export", NULL, "NAME", "", "format from until subscriber output", run_export,
     "Write the journal, a report such as debtors, or a list such as payments"},
    {"reconcile", NULL, "FILE", "provider", "from until " SHEET_OPTIONS, run_reconcile,
     "Compare a provider's or a bank's CSV statement with the books"},
    {"trace", NULL, "KEY", "", "json", run_trace,
     "Tell one operation's whole story, from any of its ids"},
};

/* Those of one noun, or all if it is NULL. */
static void print_commands(FILE *out, const char *noun)
{
    (void)fputs("Usage: sanad COMMAND [OPTION...]\n\nCommands (each has its own --help):\n", out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (noun != NULL && !g_str_equal(commands[i].noun, noun))
            continue;
        g_autofree char *words = g_strjoin(" ", commands[i].noun, commands[i].verb, NULL);
        (void)fprintf(out, "  %-21s %s\n", words, commands[i].summary);
    }
}

static void print_help(FILE *out)
{
    print_commands(out, NULL);
    (void)fputs(
        "\nSANAD_DATABASE_URL must be the owner's.\n"
        "`migrate`, `status`, `set-aside`, `recover`, `dead-letters` and `partitions` need\n"
        "SANAD_KAFKA_BROKERS too, and `station`, `member` and `device` use it if they can.\n"
        "`import`, `export` and `reconcile` need only SANAD_URL and a member's SANAD_TOKEN.\n\n",
        out);
    settings_print_help(out);
}

static bool is_noun(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i].noun, word))
            return true;
    return false;
}

static bool asks_for_help(const char *word)
{
    return g_strcmp0(word, "--help") == 0 || g_strcmp0(word, "-h") == 0;
}

/* For arguments that name no command. Gives the exit status. */
static int explain_usage(int argc, char **argv)
{
    if (argc < 2 || asks_for_help(argv[1]) || g_str_equal(argv[1], "help")) {
        print_help(argc < 2 ? stderr : stdout);
        return argc < 2 ? EXIT_USAGE : 0;
    }
    if (!is_noun(argv[1])) {
        (void)fprintf(stderr, "sanad: there is no command `%s`; see `sanad --help`\n", argv[1]);
        return EXIT_USAGE;
    }
    bool asked = asks_for_help(argv[2]);
    if (!asked && argc > 2)
        (void)fprintf(stderr, "sanad: there is no command `%s %s`\n\n", argv[1], argv[2]);
    print_commands(asked ? stdout : stderr, argv[1]);
    return asked ? 0 : EXIT_USAGE;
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
    GOptionContext *context = g_option_context_new(command->operand);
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
    int operands = command->operand != NULL;
    if (argc > 1 + operands)
        return g_strdup_printf("unexpected argument %s", argv[1 + operands]);
    if (argc < 1 + operands)
        return g_strdup_printf("%s is required", command->operand);
    options.operand = argv[1];
    for (size_t i = 0; i < G_N_ELEMENTS(every_option); i++) {
        const GOptionEntry *option = &every_option[i];
        const char *value = option->arg == G_OPTION_ARG_FILENAME ? *(char **)option->arg_data : "";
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
    if (command == NULL)
        return explain_usage(argc, argv);
    int words = command->verb == NULL ? 1 : 2;
    g_autofree char *mistake = parse_options(command, argc - words, argv + words);
    if (mistake != NULL) {
        log_error(mistake, "see", "--help");
        return EXIT_USAGE;
    }
    settings_load();
    return command->run(&options);
}
