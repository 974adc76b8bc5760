/* Reports, exports, the close and `sanad verify`. What each must say is worked out from the
 * documents and the balances, not from the ledger that they read. */
#include "survey.h"

struct span {
    const char *name, *from, *until;
};

/* The sum of `amount` over a table's documents of the span that have not been undone. The history
 * undoes a document on the day that it was made. */
static const char *live(const struct site *site, struct span span, const char *table,
                        const char *dated)
{
    return text("(SELECT coalesce(sum(amount), 0) FROM %s station = %d AND reversal_id IS NULL"
                " AND %s >= '%s' AND %s < '%s')",
                table, site->station.number, dated, span.from, dated, span.until);
}

static void time_report(const struct site *site, const char *title, const char *name,
                        struct span span, const char *expected)
{
    REPEATEDLY ()
        assert_shows(timed_get(text("%s, %s", title, span.name), site->station.manager,
                               "/v1/reports/%s?from=%s&until=%s", name, span.from, span.until),
                     expected);
}

static void time_span(const struct site *site, struct span span)
{
    int station = site->station.number;
    const char *billed =
        money_in("%s + %s", live(site, span, "invoices WHERE", "read_at"),
                 live(site, span, "adjustments WHERE kind = 'fee' AND", "occurred_at"));
    const char *paid = money_in("%s", live(site, span, "payments WHERE", "received_at"));
    /* Nothing is handed over after the history, and only the survey's own members take cash. */
    const char *held = money_in("SELECT sum(cash) FROM members m WHERE station = %d AND event <"
                                " (SELECT min(event) FROM subscribers WHERE station = %d)",
                                station, station);
    time_report(site, "Summary", "summary", span, text("billed=%s collected=%s", billed, paid));
    time_report(site, "Collections", "collections", span, text("collected=%s", paid));
    time_report(site, "Collectors' cash", "cash", span, text("cash_held=%s", held));
    time_report(site, "Trial balance", "trial-balance", span,
                text("items.4.account=till items.5.account=revenue items.1.balance=%s", held));
}

static void time_gaps(const struct site *site, struct span span)
{
    const char *missing = sql(
        "SELECT coalesce(sum(step - 1), 0) FROM (SELECT at, n - lag(n) OVER (PARTITION BY member"
        " ORDER BY n, at) FROM (SELECT member_id, voucher_number, received_at, station FROM "
        "payments"
        " UNION ALL SELECT member_id, voucher_number, arrived_at, station FROM refusals)"
        " v (member, n, at) WHERE station = %d) s (at, step) WHERE step > 1 AND at >= '%s'",
        site->station.number, span.from);
    time_report(site, "Voucher gaps", "voucher-gaps", span, text("missing=%s", missing));
}

void survey_reports(const struct site *site)
{
    const struct span spans[] = {{"a month", site->last_month, site->end},
                                 {"two years", site->beginning, site->end}};
    for (size_t i = 0; i < G_N_ELEMENTS(spans); i++) {
        time_span(site, spans[i]);
        time_gaps(site, spans[i]);
    }
    const struct member *manager = site->station.manager;
    const char *debtors =
        text("FROM subscribers WHERE station = %d AND balance > 0", site->station.number);
    const char *debt = money_in("SELECT sum(balance) %s", debtors);
    const char *greatest = money_in("SELECT max(balance) %s", debtors);
    REPEATEDLY ()
        assert_field(timed_get("Ageing", manager, "/v1/reports/ageing"), "debt", debt);
    REPEATEDLY ()
        assert_field(timed_get("A page of debtors", manager, "/v1/reports/debtors"),
                     "items.0.balance", greatest);
}

/* `pattern` marks the lines that are to be counted. */
static void time_export(const struct site *site, const char *feature, const char *arguments,
                        const char *pattern, int64_t lines)
{
    const char *file = scratch_file("export", "");
    REPEATEDLY () {
        timed_run(feature, site->station.manager, "sanad export %s --output '%s'", arguments, file);
        assert_string_equal(run_ok("env LC_ALL=C grep -c -e '%s' '%s'", pattern, file),
                            text("%" G_GINT64_FORMAT "\n", lines));
    }
}

static int64_t count_since(const struct site *site, const char *table, const char *dated,
                           const char *since)
{
    return sql_number("SELECT count(*) FROM %s WHERE station = %d AND %s >= '%s'", table,
                      site->station.number, dated, since);
}

void survey_exports(const struct site *site)
{
    const char *month = text("--from %s", site->last_month);
    int64_t invoices = count_since(site, "invoices", "read_at", site->last_month);
    time_export(site, "Export of the subscribers", "subscribers", ",[A-H]-0", site->subscribers);
    time_export(site, "Export of a month's invoices", text("invoices %s", month), ",[A-H]-0",
                invoices);
    time_export(site, "Export of a month's journal", text("journal %s", month),
                ",invoice,revenues:", invoices);
    time_export(site, "The same, of a year ago",
                text("journal --from %s --until %s", site->middle, site->after_middle),
                ",invoice,revenues:",
                count_since(site, "invoices", "read_at", site->middle) -
                    count_since(site, "invoices", "read_at", site->after_middle));
    time_export(site, "Export of two years' journal, for hledger", "journal --format hledger",
                ") payment ", rows_in(&site->station, "payments"));
}

/* The last month or, on a stack that has been surveyed before, what has followed it. */
void survey_close(const struct site *site)
{
    const struct station *station = &site->station;
    const char *until =
        sql("SELECT time_text(CASE WHEN closed_until < '%s' THEN '%s' ELSE now() END)"
            " FROM stations WHERE station = %d",
            site->end, site->end, station->number);
    timed_post("Closing a month",
               prepare(station->manager, "/v1/periods/close", "{'until':'%s'}", until));
    assert_field(get(station->manager, "/v1/me"), "station.closed_until", until);
}

void survey_verify(const struct site *site)
{
    assert_contains(timed_run("`sanad verify`", site->station.manager, "sanad verify --station %s",
                              site->station.id)
                        ->body,
                    "the books are sound");
}
