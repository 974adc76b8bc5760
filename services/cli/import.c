/* The ingress checks the sheet and sends its commands; this shows how that goes. */
#include "base/times.h"
#include "cli/sheets.h"

#include <unistd.h>

static void show_progress(const json_t *line)
{
    static int64_t shown_at;
    bool in_place = isatty(STDERR_FILENO);
    int64_t now = g_get_monotonic_time();
    if (shown_at == 0) /* short work shows none */
        shown_at = now;
    if (now - shown_at < (in_place ? SECOND / 5 : 2 * SECOND))
        return;
    shown_at = now;
    (void)fprintf(stderr, "%lld of %lld sent%s",
                  count_at(line, "applied") + count_at(line, "refused"), count_at(line, "total"),
                  in_place ? "\r" : "\n");
}

static void print_totals(const json_t *report)
{
    const json_t *totals = json_object_get(report, "totals");
    if (json_object_get(totals, "readings") != NULL)
        printf("%lld rows: %lld readings, and %s kWh to bill\n", count_at(report, "rows"),
               count_at(totals, "readings"), text_at(totals, "consumption"));
    else if (totals != NULL)
        printf("%lld rows: %lld subscribers and %lld meters\nDebt %s, credit %s, balance %s\n",
               count_at(report, "rows"), count_at(totals, "subscribers"),
               count_at(totals, "meters"), text_at(totals, "debt"), text_at(totals, "credit"),
               text_at(totals, "balance"));
}

static void print_report(const json_t *report)
{
    const char *state = text_at(report, "state");
    print_sheet_report(report);
    print_totals(report);
    if (g_str_equal(state, "checked"))
        printf("No errors. %lld to add, %lld already in the books. Nothing was imported: this was "
               "a dry run.\n",
               count_at(report, "total"), count_at(report, "present"));
    else if (g_str_equal(state, "imported") || g_str_equal(state, "interrupted"))
        printf("Added %lld of %lld, %lld refused, %lld already in the books.\n",
               count_at(report, "applied"), count_at(report, "total"), count_at(report, "refused"),
               count_at(report, "present"));
}

static int import(const struct options *options, const char *route)
{
    g_autoptr(GString) path = g_string_new(route);
    add_sheet_parameters(path, options);
    add_parameter(path, "date", options->date);
    add_parameter(path, "dry_run", options->dry_run ? "true" : NULL);
    add_parameter(path, "allow_lookalikes", options->allow_lookalikes ? "true" : NULL);
    g_autoptr(GBytes) sheet = load_sheet(options);
    g_autoptr(json_t) report = api_call((struct call){path->str, sheet, .progress = show_progress});
    if (options->json)
        print_json(json_incref(report));
    else
        print_report(report);
    exit_if_problem(report);
    return count_at(report, "refused") > 0;
}

int run_import_subscribers(const struct options *options)
{
    return import(options, "/v1/imports/subscribers");
}

int run_import_readings(const struct options *options)
{
    return import(options, "/v1/imports/readings");
}
