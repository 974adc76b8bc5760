/* Looking after the outbox itself. */
#include "phone/phone.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_DEADLINE_S = 60,
    LONGEST_DEADLINE_S = 24 * 60 * 60,
    USUAL_REVIEW = 1000
};

int command_sync(const struct call *call)
{
    int32_t deadline_s = count_option(call, OPTION_DEADLINE, LONGEST_DEADLINE_S, USUAL_DEADLINE_S);
    if (deadline_s == 0)
        return EXIT_USAGE;
    const char *url = getenv("SANAD_URL");
    if (url == NULL)
        return complain("set SANAD_URL and SANAD_TOKEN");
    if (!succeeded(call, sanad_outbox_set_server(call->outbox, url, getenv("SANAD_TOKEN"),
                                                 getenv("SANAD_LANGUAGE"))))
        return EXIT_FAILED;

    char *json = NULL;
    uint32_t flags = call->options[OPTION_NOW] != NULL ? SANAD_SYNC_NOW : 0;
    int32_t result = sanad_outbox_sync(call->outbox, flags, deadline_s * 1000, &json);
    json_auto_t *report = parsed(call, result, &json);
    if (show(call, report, print_report) != EXIT_SUCCESS && result != SANAD_BUSY)
        return EXIT_FAILED;
    return same_text(text_in(report, "outcome"), "done") ? EXIT_SUCCESS : EXIT_TRY_LATER;
}

int command_status(const struct call *call)
{
    char *json = NULL;
    json_auto_t *status = parsed(call, sanad_outbox_status(call->outbox, &json), &json);
    return show(call, status, print_status);
}

int command_review(const struct call *call)
{
    int32_t limit = count_option(call, OPTION_LIMIT, INT32_MAX, USUAL_REVIEW);
    if (limit == 0)
        return EXIT_USAGE;
    char *json = NULL;
    json_auto_t *operations =
        parsed(call, sanad_outbox_operations(call->outbox, "review", 0, limit, &json), &json);
    if (operations != NULL && json_array_size(operations) == 0 &&
        call->options[OPTION_JSON] == NULL)
        puts("Nothing to review.");
    return show(call, operations, print_operation);
}

int command_dismiss(const struct call *call)
{
    if (!succeeded(call, sanad_outbox_dismiss(call->outbox, call->words[0])))
        return EXIT_FAILED;
    char *json = NULL;
    json_auto_t *operation =
        parsed(call, sanad_outbox_operation(call->outbox, call->words[0], &json), &json);
    return show(call, operation, print_operation);
}

static void print_import(const json_t *imported)
{
    printf("%s  %s\n", text_in(imported, "key"), text_in(imported, "id"));
}

static int import_line(const struct call *call, const char *line, size_t number)
{
    json_error_t error;
    json_auto_t *item = json_loads(line, JSON_REJECT_DUPLICATES, &error);
    if (item == NULL)
        return complain("line %zu: %s", number, error.text);
    json_t *given = json_object_get(item, "id");
    json_auto_t *id = json_is_integer(given)
                          ? json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(given))
                          : json_string(json_is_string(given) ? json_string_value(given) : "");
    char key[SANAD_KEY_SIZE];
    char *body = json_dumps(json_object_get(item, "body"), JSON_COMPACT);
    int32_t result = sanad_outbox_import(call->outbox, call->words[0], json_string_value(id),
                                         text_in(item, "key"), text_in(item, "path"), body, key);
    free(body);
    if (result != SANAD_OK)
        return complain("line %zu: %s", number, sanad_outbox_error(call->outbox));
    json_auto_t *imported = json_pack("{s:O,s:s}", "id", id, "key", key);
    return show(call, imported, print_import);
}

/* It stops at a bad line, since later ones may rest on it. Mend the line and run it again. */
int command_import(const struct call *call)
{
    char *line = NULL;
    size_t room = 0;
    int status = EXIT_SUCCESS;
    for (size_t number = 1; status == EXIT_SUCCESS && getline(&line, &room, stdin) >= 0; number++)
        if (line[strspn(line, " \t\r\n")] != '\0')
            status = import_line(call, line, number);
    free(line);
    return status;
}
