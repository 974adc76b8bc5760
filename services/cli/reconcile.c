#include "base/settings.h"
#include "cli/sheets.h"

enum {
    MOST_MATCHES_LISTED = 1000
};

/* The same file with the same options gets the same key. The token counts too, since a key belongs
 * to one member; the worker recognises a repeated bank statement whoever sends it. */
static struct id key_of(GBytes *sheet, const char *path)
{
    g_autofree char *contents = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, sheet);
    g_autofree char *all = g_strjoin(" ", setting_required(SETTING_TOKEN), path, contents, NULL);
    return id_digest(all, strlen(all));
}

static json_t *fetch(const char *path)
{
    json_t *answer = api_call((struct call){.path = path});
    exit_if_problem(answer);
    return answer;
}

/* Each page compares the whole bank statement again, so more than a page of matches is only
 * counted. */
static json_t *fetch_lines(const char *statement_path, long long matched)
{
    json_t *lines = json_array();
    g_autoptr(json_t) page = NULL;
    do {
        g_autoptr(GString) path = g_string_new(statement_path);
        add_parameter(g_string_append(path, "/lines?limit=1000"), "cursor",
                      text_at(page, "next_cursor"));
        add_parameter(path, "result", matched > MOST_MATCHES_LISTED ? "differences" : NULL);
        json_decref(page);
        page = fetch(path->str);
        json_array_extend(lines, json_object_get(page, "items"));
    } while (*text_at(page, "next_cursor") != '\0');
    return lines;
}

static const struct {
    const char *name, *heading;
} results[] = {
    {"matched", "Matched"},
    {"missing_in_books", "Missing in the books"},
    {"missing_in_statement", "Missing in the statement"},
    {"wrong_amount", "Wrong amount"},
    {"repeated", "Repeated"},
};

static void print_statement_line(const json_t *line)
{
    g_autoptr(GString) text = g_string_new(text_at(line, "provider_reference"));
    if (count_at(line, "row") != 0)
        g_string_append_printf(text, "  row %lld states %s", count_at(line, "row"),
                               text_at(line, "stated"));
    if (*text_at(line, "payment_id") != '\0')
        g_string_append_printf(text, "  payment %s records %s", text_at(line, "payment_id"),
                               text_at(line, "recorded"));
    print_line("  %s", text->str);
}

static void print_comparison(const json_t *outcome)
{
    const json_t *lines = json_object_get(outcome, "lines");
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        printf("%s: %lld\n", results[i].heading, count_at(outcome, results[i].name));
        for (size_t line = 0; line < json_array_size(lines); line++)
            if (g_str_equal(text_at(json_array_get(lines, line), "result"), results[i].name))
                print_statement_line(json_array_get(lines, line));
    }
    json_t *left_out = json_object_get(outcome, "left_out");
    for (void *at = json_object_iter(left_out); at != NULL;
         at = json_object_iter_next(left_out, at))
        printf("Left out, %s: %lld, for %s\n", json_object_iter_key(at),
               count_at(json_object_iter_value(at), "count"),
               text_at(json_object_iter_value(at), "amount"));
    printf("Only credits are compared: %lld, for %s, against %s in the books.\n",
           count_at(outcome, "credits"), text_at(outcome, "stated"), text_at(outcome, "recorded"));
    if (count_at(outcome, "credits") > 0 && count_at(outcome, "matched") +
                                                    count_at(outcome, "wrong_amount") +
                                                    count_at(outcome, "missing_in_statement") ==
                                                0)
        puts("The books have no transfer under this provider in these dates. Check how its name is "
             "spelt.");
    printf("Statement %s, from %s until %s, settled %lld provider payments.\n",
           text_at(outcome, "id"), text_at(outcome, "from"), text_at(outcome, "until"),
           count_at(outcome, "settled"));
}

int run_reconcile(const struct options *options)
{
    g_autoptr(GString) path = g_string_new("/v1/statements");
    add_parameter(path, "provider", options->provider);
    add_parameter(path, "from", options->from);
    add_parameter(path, "until", options->until);
    add_sheet_parameters(path, options);
    g_autoptr(GBytes) sheet = load_sheet(options);
    g_autoptr(json_t) outcome =
        api_call((struct call){path->str, sheet, .key = id_text(key_of(sheet, path->str)).text});

    const char *statement_path = text_at(outcome, "status_path");
    if (*statement_path != '\0') {
        json_object_update_new(outcome, fetch(statement_path));
        json_object_set_new(outcome, "lines",
                            fetch_lines(statement_path, count_at(outcome, "matched")));
    }
    if (options->json)
        print_json(json_incref(outcome));
    else
        print_sheet_report(outcome);
    exit_if_problem(outcome);
    if (!options->json)
        print_comparison(outcome);
    return 0;
}
