#include "core/decimal.h"
#include "phone/phone.h"

#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define TAKES(name) (1U << OPTION_##name)

static const struct command {
    const char *name;
    int (*run)(const struct call *call);
    int least_words, most_words;
    unsigned options;
    const char *usage, *meaning;
} commands[] = {
    {"find", command_find, 0, INT_MAX, TAKES(LIMIT), "[WORD...] [--limit N]",
     "Subscribers by name, phone, account number or meter, with what they owe"},
    {"read", command_read, 2, 2, TAKES(ROLLOVER), "METER READING [--rollover]",
     "Save a meter's reading"},
    {"pay", command_pay, 2, 2,
     TAKES(INVOICE) | TAKES(PROVIDER) | TAKES(REFERENCE) | TAKES(VOUCHER) | TAKES(CREDIT),
     "SUBSCRIBER AMOUNT [--invoice ID] [--voucher N] [--allow-credit]\n"
     "      [--provider NAME --reference TEXT]",
     "Save a payment: cash, or a provider's transfer"},
    {"add", command_add, 1, 1, TAKES(PHONE) | TAKES(ACCOUNT),
     "NAME [--phone NUMBER] [--account NUMBER]", "Save a new subscriber"},
    {"meter", command_meter, 3, 3, 0, "SUBSCRIBER SERIAL READING", "Save a new meter"},
    {"save", command_save, 2, 2, 0, "PATH JSON", "Save any other operation of the API"},
    {"import", command_import, 1, 1, 0, "QUEUE",
     "Take over an older queue: a line of {id, key?, path, body} for each item, on stdin"},
    {"sync", command_sync, 0, 0, TAKES(NOW) | TAKES(DEADLINE), "[--now] [--deadline SECONDS]",
     "One round of uploading and downloading; --now skips the wait after a failure"},
    {"status", command_status, 0, 0, 0, "", "What is waiting, and how the last round went"},
    {"review", command_review, 0, 0, TAKES(LIMIT), "[--limit N]",
     "What the server refused, and what is held for that"},
    {"correct", command_correct, 2, INT_MAX, 0, "KEY FIELD=VALUE...",
     "Enter such an operation again with these changes; an empty value removes its field"},
    {"dismiss", command_dismiss, 1, 1, 0, "KEY", "Give such an operation up"},
    {0},
};

#define AS_LONG_OPTION(name, word, has_value) \
    {word, (has_value) ? required_argument : no_argument, NULL, OPTION_##name},
static const struct option long_options[] = {OPTION_LIST(AS_LONG_OPTION){0}};

static void print_help(FILE *out)
{
    fputs("Usage: sanad-phone COMMAND [--file PATH] [--json]\n\n"
          "A collector's phone. Only `sync` uses the network.\n\n",
          out);
    for (const struct command *command = commands; command->name != NULL; command++)
        fprintf(out, "  %s %s\n      %s\n", command->name, command->usage, command->meaning);
    fputs(
        "\nSUBSCRIBER is an id, or a whole name, phone or account number. METER is also that, or a "
        "serial.\n\n"
        "  SANAD_PHONE_FILE        The phone's storage, unless --file is given [sanad-phone.db]\n"
        "  SANAD_URL, SANAD_TOKEN  The server, and this device's token\n"
        "  SANAD_LANGUAGE          Of refusals: en or ar\n\n"
        "Exit status: 0 done, 1 failed, 2 wrong usage, 75 sync again later.\n",
        out);
}

int complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("sanad-phone: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return EXIT_FAILED;
}

bool succeeded(const struct call *call, int32_t result)
{
    if (result != SANAD_OK)
        complain("%s", sanad_outbox_error(call->outbox));
    return result == SANAD_OK;
}

json_t *parsed(const struct call *call, int32_t result, char **json)
{
    json_t *document = succeeded(call, result) ? json_loads(*json, 0, NULL) : NULL;
    sanad_free(*json);
    return document;
}

int32_t count_option(const struct call *call, enum option_name name, int32_t most,
                     int32_t otherwise)
{
    if (call->options[name] == NULL)
        return otherwise;
    char *digits = strdup(call->options[name]);
    int64_t count = 0;
    bool is_whole = digits != NULL && decimal_from_typed(digits, 0, &count) == DECIMAL_OK;
    free(digits);
    if (is_whole && count >= 1 && count <= most)
        return (int32_t)count;
    complain("--%s takes a number from 1 to %d", long_options[name].name, most);
    return 0;
}

static bool fits(const struct command *command, const struct call *call, int word_count)
{
    unsigned allowed = command->options | TAKES(FILE) | TAKES(JSON);
    for (unsigned name = 0; name < OPTION_COUNT; name++)
        if (call->options[name] != NULL && !(allowed & 1U << name))
            return false;
    return word_count >= command->least_words && word_count <= command->most_words;
}

static int run(const struct command *command, struct call *call)
{
    const char *file = call->options[OPTION_FILE];
    if (file == NULL)
        file = getenv("SANAD_PHONE_FILE");
    if (file == NULL)
        file = "sanad-phone.db";
    int status = sanad_outbox_open(file, &call->outbox) == SANAD_OK
                     ? command->run(call)
                     : complain("%s: %s", file, sanad_outbox_error(call->outbox));
    sanad_outbox_close(call->outbox);
    return status;
}

int main(int argc, char **argv)
{
    struct call call = {0};
    for (int name; (name = getopt_long(argc, argv, "", long_options, NULL)) != -1;) {
        if (name >= OPTION_COUNT)
            return EXIT_USAGE;
        call.options[name] = optarg != NULL ? optarg : "";
    }
    if (call.options[OPTION_VERSION] != NULL)
        return puts("sanad-phone " SANAD_VERSION) == EOF;
    if (call.options[OPTION_HELP] != NULL) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }

    const struct command *command = commands;
    while (command->name != NULL && !same_text(command->name, argv[optind]))
        command++;
    if (command->name == NULL) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (!fits(command, &call, argc - optind - 1)) {
        fprintf(stderr, "Usage: sanad-phone %s %s\n", command->name, command->usage);
        return EXIT_USAGE;
    }
    call.words = argv + optind + 1;
    return run(command, &call);
}
