/* What a collector does at the door, none of which waits for the network. */
#include "core/folding.h"
#include "phone/phone.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    USUAL_MATCHES = 20,
    MOST_MATCHES = 1000000
};

static json_t *find(const struct call *call, const char *words, int32_t limit)
{
    char *json = NULL;
    return parsed(call, sanad_outbox_find(call->outbox, words, limit, &json), &json);
}

int command_find(const struct call *call)
{
    int32_t limit = count_option(call, OPTION_LIMIT, MOST_MATCHES, USUAL_MATCHES);
    if (limit == 0)
        return EXIT_USAGE;
    json_auto_t *words = json_string(call->words[0] != NULL ? call->words[0] : "");
    for (size_t i = 1; words != NULL && call->words[0] != NULL && call->words[i] != NULL; i++) {
        json_auto_t *before = words;
        words = json_sprintf("%s %s", json_string_value(before), call->words[i]);
    }
    if (words == NULL)
        return complain("the words must be UTF-8");
    json_auto_t *accounts = find(call, json_string_value(words), limit);
    if (accounts != NULL && json_array_size(accounts) == 0 && call->options[OPTION_JSON] == NULL)
        return complain("nobody on this phone matches");
    return show(call, accounts, print_account);
}

static bool same_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

/* However it is spelt, as in a search. */
static bool field_is(const json_t *object, const char *name, const char *words)
{
    if (text_in(object, name) == NULL)
        return false;
    char *field = search_key(text_in(object, name)), *wanted = search_key(words);
    bool same = field != NULL && wanted != NULL && same_but_for_spaces(field, wanted);
    free(field);
    free(wanted);
    return same;
}

/* The account's meter in service with this serial or id; for NULL, its only one. */
static json_t *meter_of(const json_t *account, const char *words)
{
    const json_t *meters = json_object_get(account, "meters");
    json_t *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(meters); i++) {
        json_t *meter = json_array_get(meters, i);
        if (flag_in(meter, "in_service") &&
            (words == NULL || field_is(meter, "serial", words) || field_is(meter, "id", words))) {
            found = meter;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

static bool is_called(const json_t *account, const char *words)
{
    const json_t *subscriber = json_object_get(account, "subscriber");
    return field_is(account, "id", words) || field_is(subscriber, "account_number", words) ||
           field_is(subscriber, "phone", words) || field_is(subscriber, "name", words) ||
           meter_of(account, words) != NULL;
}

/* Money must not go to a guess, as A-1's would to A-10, or a father's to the son who bears his
 * name. So the words must be one account's entire name or number. */
static json_t *one_account(const struct call *call, const char *words)
{
    json_auto_t *accounts = find(call, words, USUAL_MATCHES);
    size_t exact = 0, fitting = 0;
    while (flag_in(json_array_get(accounts, exact), "exact"))
        exact++;
    json_t *account = NULL;
    for (size_t i = 0; i < exact; i++)
        if (is_called(json_array_get(accounts, i), words)) {
            account = json_array_get(accounts, i);
            fitting++;
        }
    if (fitting == 1 && exact < USUAL_MATCHES)
        return json_incref(account);
    if (accounts != NULL)
        complain("%s \"%s\": use `find`, and give an id",
                 exact == 0   ? "nobody on this phone is"
                 : exact == 1 ? "nobody's whole name or number is"
                              : "several subscribers match",
                 words);
    return NULL;
}

static void print_saved(const json_t *saved)
{
    printf("Saved %s\n", text_in(saved, "key"));
    if (has_field(saved, "account"))
        print_account(json_object_get(saved, "account"));
}

static int show_saved(const struct call *call, const char *key)
{
    char *json = NULL;
    json_auto_t *operation = parsed(call, sanad_outbox_operation(call->outbox, key, &json), &json);
    json_t *account = NULL;
    if (sanad_outbox_account(call->outbox, text_in(operation, "subscriber_id"), &json) == SANAD_OK)
        account = parsed(call, SANAD_OK, &json);
    json_auto_t *saved = json_pack("{s:s,s:o?}", "key", key, "account", account);
    return show(call, saved, print_saved);
}

static int save_text(const struct call *call, const char *path, const char *body)
{
    char key[SANAD_KEY_SIZE];
    return succeeded(call, sanad_outbox_save(call->outbox, path, body, key)) ? show_saved(call, key)
                                                                             : EXIT_FAILED;
}

/* Takes `body`. */
static int save(const struct call *call, const char *path, json_t *body)
{
    char *text = json_dumps(body, JSON_COMPACT);
    int status = text == NULL ? complain("the words must be UTF-8") : save_text(call, path, text);
    free(text);
    json_decref(body);
    return status;
}

static json_t *flag_option(const struct call *call, enum option_name name)
{
    return call->options[name] != NULL ? json_true() : NULL;
}

int command_save(const struct call *call)
{
    return save_text(call, call->words[0], call->words[1]);
}

int command_add(const struct call *call)
{
    return save(call, "/v1/subscribers",
                json_pack("{s:s,s:s*,s:s*}", "name", call->words[0], "phone",
                          call->options[OPTION_PHONE], "account_number",
                          call->options[OPTION_ACCOUNT]));
}

int command_meter(const struct call *call)
{
    json_auto_t *account = one_account(call, call->words[0]);
    if (account == NULL)
        return EXIT_FAILED;
    return save(call, "/v1/meters",
                json_pack("{s:s,s:s,s:s}", "subscriber_id", text_in(account, "id"), "serial",
                          call->words[1], "initial_reading", call->words[2]));
}

int command_read(const struct call *call)
{
    json_auto_t *account = one_account(call, call->words[0]);
    if (account == NULL)
        return EXIT_FAILED;
    const json_t *meter = meter_of(account, call->words[0]);
    if (meter == NULL)
        meter = meter_of(account, NULL);
    if (meter == NULL)
        return complain("that subscriber has no meter in service, or several: give a serial");
    /* With the previous reading, the server refuses this one if another phone got there first. */
    return save(call, "/v1/invoices",
                json_pack("{s:s,s:s,s:s*,s:o*}", "meter_id", text_in(meter, "id"), "reading",
                          call->words[1], "previous_reading", text_in(meter, "reading"), "rollover",
                          flag_option(call, OPTION_ROLLOVER)));
}

int command_pay(const struct call *call)
{
    const char *const *options = call->options;
    int32_t voucher = count_option(call, OPTION_VOUCHER, INT32_MAX, -1);
    if (voucher == 0)
        return EXIT_USAGE;
    json_auto_t *account = one_account(call, call->words[0]);
    if (account == NULL)
        return EXIT_FAILED;
    bool transfer = options[OPTION_PROVIDER] != NULL || options[OPTION_REFERENCE] != NULL;
    return save(call, "/v1/payments",
                json_pack("{s:s,s:s,s:s,s:s*,s:s*,s:s*,s:o*,s:o*}", "subscriber_id",
                          text_in(account, "id"), "amount", call->words[1], "method",
                          transfer ? "transfer" : "cash", "invoice_id", options[OPTION_INVOICE],
                          "provider", options[OPTION_PROVIDER], "provider_reference",
                          options[OPTION_REFERENCE], "voucher_number",
                          voucher > 0 ? json_integer(voucher) : NULL, "allow_credit",
                          flag_option(call, OPTION_CREDIT)));
}

static json_t *value_of(const char *text)
{
    if (same_text(text, "true") || same_text(text, "false"))
        return json_boolean(same_text(text, "true"));
    return json_string(text);
}

int command_correct(const struct call *call)
{
    char *json = NULL;
    json_auto_t *operation =
        parsed(call, sanad_outbox_operation(call->outbox, call->words[0], &json), &json);
    if (operation == NULL)
        return EXIT_FAILED;
    json_t *body = json_object_get(operation, "body");
    for (char **change = call->words + 1; *change != NULL; change++) {
        char *value = *change;
        const char *name = strsep(&value, "=");
        if (value != NULL && *value == '\0')
            json_object_del(body, name);
        else if (value == NULL || json_object_set_new(body, name, value_of(value)) != 0)
            return complain("\"%s\" is not FIELD=VALUE", name);
    }
    char key[SANAD_KEY_SIZE];
    char *text = json_dumps(body, JSON_COMPACT);
    bool saved = succeeded(call, sanad_outbox_correct(call->outbox, call->words[0], text, key));
    free(text);
    return saved ? show_saved(call, key) : EXIT_FAILED;
}
