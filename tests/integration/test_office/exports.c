#include "office.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define PAID "'received_at':'2025-03-25'"

static void relieve(const struct station *station, const char *account, const char *kind,
                    int amount)
{
    assert_applied(post(station->manager, "/v1/adjustments",
                        "{'subscriber_id':'%s','kind':'%s','amount':%d,'reason':'r',"
                        "'occurred_at':'2025-03-26'}",
                        account_id(station, account), kind, amount));
}

static void bill_march(const struct station *station)
{
    given_tariff_of(station, "'price_per_kwh':300,'fixed_fee':1000");
    assert_shows(ask(import_of(station->manager, "subscribers?date=2025-03-01",
                               "account,name,meter,reading,balance,digits\n"
                               "A,علي صالح,A1,1200,5000\nB,B; x|y,B1,99980,-2000,5\nC,=C,C1,4000\n"
                               "D,D,D1,2000\nE,E,E1,0,3000\nE,E,E2,0\nF:1,F,,,7000")),
                 "applied=12");
    assert_shows(
        ask(import_of(station->manager, "readings?date=2025-03-20",
                      "meter,reading,rollover\nA1,1250\nB1,30,yes\nD1,2500\nE1,30\nE2,20")),
        "applied=5");
    assert_applied(read_meter(station,
                              id_made_by(swap_meter(station, meter_id(station, "C1"), 4030, 5)), 25,
                              "'read_at':'2025-03-20'"));
}

static void collect_march(const struct station *station)
{
    const char *typo = sql("SELECT id FROM invoices WHERE station = %d AND meter_id = '%s'",
                           station->number, meter_id(station, "D1"));
    assert_applied(correct_bill(station, typo, 2050));
    assert_applied(take_cash(station, account_id(station, "A"), 10000, PAID));
    assert_applied(
        take_cash(station, account_id(station, "B"), 15000, PAID ",'allow_credit':true"));
    assert_applied(take_cash(station, account_id(station, "C"), 15000, PAID));
    const struct answer *refusal =
        take_cash(station, account_id(station, "D"), 20000, text(PAID ",'invoice_id':'%s'", typo));
    assert_applied(resolve_item(station, refusal->key, "post"));
    assert_applied(post(station->collector, "/v1/payments",
                        "{'subscriber_id':'%s','amount':8000,'method':'transfer',"
                        "'provider':'Kuraimi','provider_reference':'771'," PAID "}",
                        account_id(station, "E")));
    relieve(station, "C", "discount", 1000);
    relieve(station, "F:1", "write_off", 7000);
    assert_applied(post(station->manager, "/v1/handovers",
                        "{'member_id':'%s','amount':58500,'occurred_at':'2025-03-31'}",
                        station->collector->id));
}

/* Lines of "ACCOUNT BALANCE". */
static const char *hledger_balances(const char *journal, const char *query)
{
    return run_ok("env LC_ALL=C.UTF-8 hledger -f journal:%s balance --no-total "
                  "--format '%%(account) %%(total)' %s",
                  journal, query);
}

static void hledger_arrives_at_our_balances_for_a_month(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    bill_march(station);
    collect_march(station);
    assert_applied(close_until(station, "2025-04-01"));
    assert_applied(
        take_cash(station, account_id(station, "A"), 4000, "'received_at':'2025-03-30'"));
    const char *journal = file_of("");

    assert_int_equal(
        sanad_as(station->manager, "export journal --format hledger --output %s", journal)->status,
        0);

    assert_string_equal(hledger_balances(journal, "--end 2025-04-01 --empty receivable"),
                        "assets:receivable:A 11000.00 YER\nassets:receivable:B -1000.00 YER\n"
                        "assets:receivable:C 0\nassets:receivable:D -4000.00 YER\n"
                        "assets:receivable:E 12000.00 YER\nassets:receivable:F%3A1 0\n");
    assert_string_equal(hledger_balances(journal, "--end 2025-04-01 --depth 2"),
                        "assets:cash 1500.00 YER\nassets:clearing 8000.00 YER\n"
                        "assets:receivable 18000.00 YER\nassets:till 58500.00 YER\n"
                        "equity:opening -13000.00 YER\nexpenses:discounts 1000.00 YER\n"
                        "expenses:write-offs 7000.00 YER\nrevenues:electricity -81000.00 YER\n");
    assert_string_equal(hledger_balances(journal, "--depth 2 cash receivable:A"),
                        "assets:cash 5500.00 YER\nassets:receivable 7000.00 YER\n");

    assert_contains(get(station->manager, "/v1/invoices?format=csv")->body,
                    ",2025-03-20 00:00:00,");
    char **april = lines_of(get(station->manager, "/v1/reports/journal?from=2025-04-01")->body);
    assert_int_equal(g_strv_length(april), 1 + 2 * (7 + 1));
    assert_string_equal(april[1],
                        ",2025-04-01,brought_forward,assets:cash:A collector,1500.00,,YER,,,\r");
    assert_contains(april[15], ",4000.00,,YER,A,علي صالح,");
    assert_contains(april[16], "2025-04-01,payment,assets:receivable:A,,4000.00,YER");
}

/* The fee is posted last and dated first, so it is among the later entries' numbers. */
static void a_journal_from_any_day_ends_with_the_same_assets(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    bill_march(station);
    assert_applied(close_until(station, "2025-03-10"));
    collect_march(station);
    assert_applied(post(station->manager, "/v1/adjustments",
                        "{'subscriber_id':'%s','kind':'fee','amount':9,'reason':'r',"
                        "'occurred_at':'2025-03-11'}",
                        account_id(station, "A")));
    const char *const spans[][2] = {{"2025-01-01", "2025-04-01"}, {"2025-03-10", "2025-04-01"},
                                    {"2025-03-21", "2025-03-26"}, {"2025-03-26", "2025-04-01"},
                                    {"2025-05-01", "2025-06-01"}, {"2025-03-22", "2025-03-22"},
                                    {"2025-03-05", "2025-03-22"}};
    for (size_t i = 0; i < G_N_ELEMENTS(spans); i++) {
        const char *path = text("/v1/reports/journal?format=hledger&until=%s", spans[i][1]);
        const char *whole = file_of(get(station->manager, "%s", path)->body);
        const char *part = file_of(get(station->manager, "%s&from=%s", path, spans[i][0])->body);
        assert_string_equal(hledger_balances(part, "assets"), hledger_balances(whole, "assets"));
    }
}

static void hledger_reads_three_decimals_as_decimals(void **state G_GNUC_UNUSED)
{
    const struct station *station =
        new_station_with("--currency KWD --timezone Asia/Kuwait --country KW");
    assert_shows(ask(import_of(station->manager, "subscribers", ROSTER "1,A,,,,1.500\n2,B,,,,2")),
                 "applied=2");
    const char *journal =
        file_of(get(station->manager, "/v1/reports/journal?format=hledger")->body);
    assert_string_equal(hledger_balances(journal, "equity"), "equity:opening -3.500 KWD\n");
}

static void every_report_is_a_sheet_that_runs_no_formula(void **state G_GNUC_UNUSED)
{
    static const char *const reports[][2] = {
        {"summary", ",,0.00,500.00,0.00,200.00,"},
        {"collections", ",cash,2,200.00,"},
        {"collections", "\r\n\r\nfrom,until,collected\r\n,,200.00\r\n"},
        {"cash", ",0.00,200.00,0.00,200.00,"},
        {"cash", "\r\n\r\nfrom,until,cash_held,refused_cash,cash_due,surplus\r\n,,200.00,0.00,200."
                 "00,0.00\r\n"},
        {"trial-balance", "debit_balances,credit_balances\r\n,,500.00,500.00\r\n"},
        {"voucher-gaps", ",2,3,2\r\n"},
        {"ageing", ",300.00,1,"},
        {"debtors", ",\"'=SUM(A1,علي)\",'+967771234567,0042,300.00,"},
        {"trial-balance", "\r\nopening_equity,,0.00,0.00,500.00,-500.00\r\n"},
        {"journal", ",YER,0042,\"'=SUM(A1,علي)\","},
    };
    const struct station *station = new_station();
    assert_shows(ask(import_of(station->manager, "subscribers",
                               ROSTER "0042,\"=SUM(A1,علي)\",+967771234567,,,500")),
                 "applied=1");
    assert_applied(take_cash(station, account_id(station, "0042"), 100, "'voucher_number':1"));
    assert_applied(take_cash(station, account_id(station, "0042"), 100, "'voucher_number':4"));
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        const struct answer *sheet =
            get(station->manager, "/v1/reports/%s?format=csv", reports[i][0]);
        assert_header(sheet, "Content-Disposition",
                      text("attachment; filename=\"%s.csv\"", reports[i][0]));
        assert_true(g_str_has_prefix(sheet->body, BYTE_ORDER_MARK));
        assert_contains(sheet->body, reports[i][1]);
        assert_string_equal(sanad_as(station->manager, "export %s", reports[i][0])->out,
                            sheet->body);
    }
    assert_contains(
        sanad_as(station->manager, "export statement --subscriber %s", account_id(station, "0042"))
            ->out,
        "\r\n\r\nfrom,until,opening,debits,credits,closing\r\n,,0.00,500.00,200.00,300.00\r\n");
    const char *own = sanad_as(station->manager, "export subscribers")->out;
    assert_contains(ask(import_of(station->manager, "subscribers", own))->body,
                    "SHEET_COLUMN_UNCLEAR");
    assert_shows(
        ask(import_of(station->manager, "subscribers?opening_balance_column=opening_balance", own)),
        "present=1 total=0");
}

static void a_failed_export_leaves_the_old_file(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *file = file_of("last month's");
    const struct output *refused = sanad_as(station->collector, "export journal --output %s", file);
    assert_int_equal(refused->status, 1);
    assert_contains(refused->err, "FORBIDDEN");
    assert_string_equal(file_text(file), "last month's");
    assert_false(g_file_test(text("%s.partial", file), G_FILE_TEST_EXISTS));
    assert_problem(get(station->manager, "/v1/reports/summary?format=xls"), 422,
                   "FIELD_NOT_A_CHOICE");
    assert_problem(get(station->manager, "/v1/subscribers/%s/statement?format=csv", new_key()), 404,
                   "SUBSCRIBER_NOT_FOUND");
}

static void a_long_export_has_every_row_once_and_survives_hang_ups(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_shows(ask(import_of(station->manager, "subscribers", long_roster(2001))),
                 "applied=4002");
    for (int i = 0; i < 20; i++) { /* more than may be in hand at once */
        struct raw *raw = raw_connect(api_port());
        raw_send(raw,
                 "GET /v1/reports/journal HTTP/1.1\r\nHost: s\r\nAuthorization: Bearer %s\r\n\r\n",
                 station->manager->token);
        eventually(raw_stirs(raw, 100));
        raw_close(raw);
    }
    struct request journal = {station->manager, .path = "/v1/reports/journal"};
    assert_int_equal(g_strv_length(lines_of(ask_until_settled(journal)->body)), 1 + 2 * 2001);
    const char *balances = get(station->manager, "/v1/reports/journal?from=2099-01-01")->body;
    assert_int_equal(g_strv_length(lines_of(balances)), 1 + 2 * 2001);
    const char *oldest = sql("SELECT id FROM subscribers WHERE station = %d ORDER BY event LIMIT 1",
                             station->number);
    assert_applied(adjust_account(station, oldest, "fee", 1000000)); /* a balance moves no row */
    char **debtors = lines_of(get(station->manager, "/v1/reports/debtors?format=csv")->body);
    assert_int_equal(g_strv_length(debtors), 1 + 2001);
    for (int row = 1; row <= 2001; row++)
        assert_contains(debtors[row], text(",Subscriber %d,", 2002 - row));
}

int run_exports(void)
{
    const struct CMUnitTest stories[] = {
        STORY(hledger_arrives_at_our_balances_for_a_month),
        STORY(a_journal_from_any_day_ends_with_the_same_assets),
        STORY(hledger_reads_three_decimals_as_decimals),
        STORY(every_report_is_a_sheet_that_runs_no_formula),
        STORY(a_failed_export_leaves_the_old_file),
        STORY(a_long_export_has_every_row_once_and_survives_hang_ups),
    };
    return cmocka_run_group_tests(stories, NULL, NULL);
}
