/* The library's documents, for a person. */
#include "phone/phone.h"

#include <stdio.h>
#include <stdlib.h>

static void print_each(const json_t *array, void (*print)(const json_t *))
{
    for (size_t i = 0; i < json_array_size(array); i++)
        print(json_array_get(array, i));
}

int show(const struct call *call, const json_t *document, void (*in_words)(const json_t *))
{
    if (document == NULL)
        return EXIT_FAILED;
    if (call->options[OPTION_JSON] != NULL) {
        json_dumpf(document, stdout, JSON_COMPACT);
        putchar('\n');
    } else if (json_is_array(document)) {
        print_each(document, in_words);
    } else {
        in_words(document);
    }
    return EXIT_SUCCESS;
}

static const char *word(const json_t *object, const char *name)
{
    const char *text = text_in(object, name);
    return text != NULL ? text : "-";
}

static long long number(const json_t *object, const char *name)
{
    return integer_in(object, name);
}

static void print_meter(const json_t *meter)
{
    if (flag_in(meter, "in_service"))
        printf("  meter %s at %s\n", word(meter, "serial"), word(meter, "reading"));
}

static void print_invoice(const json_t *invoice)
{
    if (!has_field(invoice, "carried_into"))
        printf("  invoice %lld, total %s, %s when last synced  %s\n", number(invoice, "number"),
               word(invoice, "total"), word(invoice, "status"), word(invoice, "id"));
}

static void print_reversal(const json_t *reversal)
{
    printf("  %s %s: %s\n", word(reversal, "kind"), word(reversal, "amount"),
           word(reversal, "reason"));
}

static void print_pending(const json_t *operation)
{
    printf("  %s %s %s\n", word(operation, "state"), word(operation, "path"),
           has_field(operation, "amount") ? word(operation, "amount") : "(amount not known)");
}

void print_account(const json_t *account)
{
    const json_t *subscriber = json_object_get(account, "subscriber");
    printf("%s%s  account %s  phone %s  %s\n", word(subscriber, "name"),
           flag_in(subscriber, "archived") ? " (archived)" : "", word(subscriber, "account_number"),
           word(subscriber, "phone"), word(account, "id"));
    print_each(json_object_get(account, "meters"), print_meter);
    print_each(json_object_get(account, "invoices"), print_invoice);
    print_each(json_object_get(account, "reversals"), print_reversal);
    print_each(json_object_get(account, "pending"), print_pending);
    size_t to_review = json_array_size(json_object_get(account, "to_review"));
    if (to_review > 0)
        printf("  %zu to review, not counted\n", to_review);
    printf("  balance %s%s\n", word(account, "balance"),
           flag_in(account, "estimated") ? " (estimated)" : "");
}

static void print_parent(const json_t *key)
{
    printf("  waits for %s\n", json_string_value(key));
}

void print_operation(const json_t *operation)
{
    const json_t *problem = json_object_get(operation, "answer");
    printf("%s  %s  %s  saved %s\n  ", word(operation, "key"), word(operation, "state"),
           word(operation, "path"), word(operation, "saved_at"));
    json_dumpf(json_object_get(operation, "body"), stdout, 0);
    putchar('\n');
    if (has_field(problem, "code"))
        printf("  %s: %s\n", word(problem, "code"), word(problem, "detail"));
    print_each(json_object_get(operation, "waits_for"), print_parent);
}

static void print_round(const json_t *report)
{
    const json_t *reason = json_object_get(report, "reason");
    printf("%s: %lld applied, %lld blocked, %lld downloaded\n", word(report, "outcome"),
           number(report, "applied"), number(report, "blocked"), number(report, "downloaded"));
    if (has_field(reason, "code"))
        printf("  %s: %s\n", word(reason, "code"), word(reason, "detail"));
    else if (has_field(reason, "status"))
        printf("  HTTP %lld, and not as Sanad answers\n", number(reason, "status"));
}

static void print_wait(const json_t *schedule)
{
    if (number(schedule, "wait_ms") > 0)
        printf("Next round in %lld s\n", (number(schedule, "wait_ms") + 999) / 1000);
}

void print_report(const json_t *report)
{
    print_round(report);
    print_wait(report);
}

void print_status(const json_t *status)
{
    const json_t *counts = json_object_get(status, "operations");
    const json_t *copy = json_object_get(status, "copy");
    if (has_field(status, "member"))
        printf("%s, at %s\n", word(json_object_get(status, "member"), "name"),
               word(json_object_get(status, "station"), "name"));
    printf("Operations: %lld pending, %lld blocked, %lld held, %lld applied\n",
           number(counts, "pending"), number(counts, "blocked"), number(counts, "held"),
           number(counts, "applied"));
    printf("Accounts: %lld, ", number(copy, "accounts"));
    if (flag_in(copy, "complete"))
        printf("as of %s\n", word(copy, "caught_up_at"));
    else
        puts("and the copy is not complete");
    if (has_field(status, "last_round")) {
        fputs("Last round was ", stdout);
        print_round(json_object_get(status, "last_round"));
    }
    print_wait(status);
}
