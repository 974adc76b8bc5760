/* The reports and the statement, against figures worked out beforehand. */
#include "support/harness.h"

/* `expected` is "path=value path=value". */
static void expect(const struct answer *answer, const char *expected)
{
    (assert_status)(answer, 200);
    for (char **pair = keep(g_strsplit(expected, " ", -1), (GDestroyNotify)g_strfreev);
         *pair != NULL; pair++) {
        char *equals = strchr(*pair, '=');
        *equals = '\0';
        (assert_field)(answer, *pair, equals + 1);
    }
}
#define expect(...) HERE(expect(__VA_ARGS__))

static const char *made(const struct answer *answer)
{
    return assert_applied(answer)->key;
}

static const char *opened(const struct station *station, int balance, const char *date)
{
    return made(post(station->manager, "/v1/subscribers",
                     "{'name':'Ali','opening_balance':%d,'occurred_at':'%s'}", balance, date));
}

static const char *billed(const struct station *station, const char *meter, int reading,
                          const char *date)
{
    return made(post(station->collector, "/v1/invoices",
                     "{'meter_id':'%s','reading':%d,'read_at':'%s'}", meter, reading, date));
}

/* `more` is further fields, each after a comma. */
static const struct answer *pay(const struct member *as, const char *subscriber, int amount,
                                const char *date, const char *more)
{
    return post(as, "/v1/payments",
                "{'subscriber_id':'%s','amount':%d,'method':'cash','received_at':'%s'%s}",
                subscriber, amount, date, json("%s", more));
}

static const char *adjusted(const struct station *station, const char *subscriber, const char *kind,
                            int amount, const char *date)
{
    return made(
        post(station->manager, "/v1/adjustments",
             "{'subscriber_id':'%s','kind':'%s','amount':%d,'reason':'r','occurred_at':'%s'}",
             subscriber, kind, amount, date));
}

static void reverse(const struct station *station, const char *collection, const char *id,
                    const char *date)
{
    made(post(station->manager, text("/v1/%s/%s/reverse", collection, id),
              "{'reason':'r','occurred_at':'%s'}", date));
}

static void close_at(const struct station *station, const char *until)
{
    made(post(station->manager, "/v1/periods/close", "{'until':'%s'}", until));
}

/* March is closed owing 1,280. April reverses a payment of March, and gets a late one of 50. */
static const char *given_two_months(const struct station *station)
{
    given_tariff(station, 10);
    const char *ali = opened(station, 1000, "2025-02-15");
    const char *huda = opened(station, -200, "2025-03-01");
    const char *typo = billed(station, given_meter(station, ali), 900, "2025-03-05");
    made(post(station->manager, text("/v1/invoices/%s/correct", typo),
              "{'reading':90,'reason':'r'}"));
    adjusted(station, huda, "fee", 500, "2025-03-06");
    made(pay(station->collector, ali, 600, "2025-03-10", ""));
    const char *forged = made(pay(station->collector, ali, 100, "2025-03-11", ""));
    made(post(station->manager, "/v1/payments",
              "{'subscriber_id':'%s','amount':150,'method':'transfer','provider':'Kuraimi',"
              "'received_at':'2025-03-12'}",
              huda));
    adjusted(station, ali, "discount", 30, "2025-03-13");
    adjusted(station, huda, "write_off", 40, "2025-03-31T23:59:59+03:00");
    made(post(station->manager, "/v1/handovers",
              "{'member_id':'%s','amount':450,'occurred_at':'2025-03-20'}",
              station->collector->id));
    close_at(station, "2025-04-01");
    reverse(station, "payments", forged, "2025-04-02");
    made(pay(station->collector, ali, 50, "2025-03-30", ""));
    return ali;
}

#define MARCH "from=2025-03-01&until=2025-04-01"

static void the_summary_adds_up_for_any_range(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    expect(get(manager, "/v1/reports/summary"), "billed=0.00 collected=0.00 outstanding=0.00");
    given_two_months(station);

    expect(get(manager, "/v1/reports/summary?" MARCH),
           "opening=1000.00 opening_balances=-200.00 billed=1400.00 collected=850.00 "
           "discounts=30.00 write_offs=40.00 outstanding=1280.00");
    expect(get(manager, "/v1/reports/summary?from=2025-04-01"),
           "opening=1280.00 billed=0.00 collected=-50.00 outstanding=1330.00");
    expect(get(manager, "/v1/reports/summary"),
           "opening=0.00 collected=800.00 outstanding=1330.00");
    expect(get(manager, "/v1/reports/debtors"), "items.0.balance=1220.00 items.1.balance=110.00");
    const char *cursor = field(get(manager, "/v1/reports/debtors?limit=1"), "next_cursor");
    expect(get(manager, "/v1/reports/debtors?cursor=%s", cursor), "items.0.balance=110.00");
}

static void a_statement_runs_by_date_between_its_two_amounts(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *path = text("/v1/subscribers/%s/statement", given_two_months(station));

    expect(get(station->collector, "%s?" MARCH, path),
           "opening=1000.00 debits=9900.00 credits=9730.00 closing=1170.00 items.1.kind=void "
           "items.5.kind=discount items.5.balance=1170.00");
    expect(get(station->collector, "%s?from=2025-04-01", path),
           "opening=1170.00 items.0.amount=-50.00 items.0.balance=1120.00 "
           "items.0.occurred_at=2025-03-29T21:00:00Z items.0.effective_at=2025-03-31T21:00:00Z "
           "items.1.kind=reversal closing=1220.00");
    expect(get(station->collector, "%s?until=2025-01-01", path), "closing=0.00 items=[]");
}

static void collections_cash_and_the_trial_balance_agree(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    given_two_months(station);

    expect(get(manager, "/v1/reports/collections"),
           "collected=800.00 items.0.method=transfer items.0.collected=150.00 items.1.method=cash "
           "items.1.payments=3 items.1.reversed=100.00 items.1.collected=650.00");
    expect(get(manager, "/v1/reports/collections?" MARCH "&member_id=%s", station->collector->id),
           "collected=700.00");
    expect(get(manager, "/v1/reports/cash?" MARCH),
           "cash_held=250.00 items.0.collected=0.00 items.1.collected=700.00 "
           "items.1.handed_over=450.00");
    expect(get(station->collector, "/v1/reports/cash?from=2025-04-01"),
           "items.0.opening=250.00 items.0.cash_held=200.00");
    expect(get(station->collector, "/v1/reports/cash?member_id=%s", manager->id), "items=[]");
    expect(get(manager, "/v1/reports/trial-balance?" MARCH),
           "debit_balances=2200.00 credit_balances=2200.00 items.0.account=receivable "
           "items.0.opening=1000.00 items.0.debits=10400.00 items.0.balance=1280.00 "
           "items.1.account=cash items.1.balance=250.00 items.2.provider=kuraimi "
           "items.3.balance=450.00 items.4.account=revenue items.4.balance=-1400.00");
}

static const char *reports_over_many_spans(const struct station *station)
{
    static const char *const reports[] = {"summary", "collections", "cash", "trial-balance"};
    static const char *const days[] = {"",           "2025-03-11", "2025-04-01",
                                       "2025-04-02", "2025-04-20", "2025-06-01"};
    const char *all = "";
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        for (size_t from = 0; from < G_N_ELEMENTS(days); from++)
            for (size_t until = 0; until < G_N_ELEMENTS(days); until++)
                if (until == 0 || until >= from)
                    all =
                        text("%s\n%s", all,
                             assert_status(get(station->manager, "/v1/reports/%s?from=%s&until=%s",
                                               reports[i], days[from], days[until]),
                                           200)
                                 ->body);
    return all;
}

/* Whole closed periods are read from their totals, and the days around them from the ledger. */
static void a_close_changes_no_report(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_two_months(station);
    made(pay(station->collector, ali, 7, "2025-04-20", ""));
    made(pay(station->collector, ali, 11, "2025-05-10", ""));
    adjusted(station, ali, "fee", 13, "2025-06-01");
    const char *before = reports_over_many_spans(station);

    close_at(station, "2025-04-02");
    close_at(station, "2025-04-10");
    close_at(station, "2025-05-01");

    assert_string_equal(reports_over_many_spans(station), before);
    assert_books_sound(station);
}

static void refused_cash_counts_once_until_it_is_in_the_books(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *collector = station->collector;
    const char *ali = opened(station, 10, "2025-03-01");
    const char *first = assert_status(pay(collector, ali, 500, "2025-03-02", ""), 409)->key;
    const char *again = text(",'replaces':'%s'", first);
    const char *second = assert_status(pay(collector, ali, 50, "2025-03-02", again), 409)->key;
    const char *other = assert_status(pay(collector, ali, 20, "2025-03-02", ""), 409)->key;
    expect(get(collector, "/v1/reports/cash"),
           "cash_held=0.00 refused_cash=70.00 items.0.refused_vouchers=2");

    made(post(station->manager, text("/v1/review/%s/resolve", second),
              "{'decision':'post','reason':'r'}"));
    assert_problem(pay(collector, ali, 500, "2025-03-02", again), 409, "REVIEW_ALREADY_RESOLVED");
    expect(get(collector, "/v1/reports/cash"), "cash_held=50.00 refused_cash=20.00");

    made(post(station->manager, text("/v1/review/%s/resolve", other),
              "{'decision':'dismiss','reason':'r'}"));
    expect(get(collector, "/v1/reports/cash"), "cash_held=50.00 refused_cash=0.00");
}

static void gaps_are_ranges_that_nobody_has_seen(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *collector = station->collector;
    const char *ali = opened(station, 100, "2025-03-01");
    made(pay(collector, ali, 1, "2025-03-02", ",'voucher_number':101"));
    reverse(station, "payments",
            made(pay(collector, ali, 1, "2025-03-02", ",'voucher_number':102")), "2025-03-03");
    made(pay(collector, ali, 1, "2025-03-02", ",'voucher_number':104"));
    assert_status(pay(collector, ali, 999, "2025-03-02", ",'voucher_number':105"), 409);
    made(pay(collector, ali, 1, "2025-04-02", ",'voucher_number':999999999999"));
    made(pay(station->manager, ali, 1, "2025-03-02", ",'voucher_number':103"));
    made(pay(station->manager, ali, 1, "2025-03-02", ",'voucher_number':106"));

    expect(get(collector, "/v1/reports/voucher-gaps"),
           "items.0.first=103 items.0.last=103 items.1.first=106 items.1.last=999999999998 "
           "missing=999999999894");
    expect(get(station->manager, "/v1/reports/voucher-gaps?" MARCH),
           "items.0.first=104 items.0.last=105 items.1.first=103 missing=3");
}

static void late_vouchers_fill_and_open_gaps_after_a_close(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *collector = station->collector;
    const char *ali = opened(station, 100, "2025-03-01");
    made(pay(collector, ali, 1, "2025-03-02", ",'voucher_number':10"));
    made(pay(collector, ali, 1, "2025-03-02", ",'voucher_number':12"));
    made(pay(collector, ali, 1, "2025-03-02", ",'voucher_number':20"));
    close_at(station, "2025-04-01");
    made(pay(collector, ali, 1, "2025-03-02", ",'voucher_number':11"));
    made(pay(collector, ali, 1, "2025-04-02", ",'voucher_number':12"));
    made(pay(collector, ali, 1, "2025-04-02", ",'voucher_number':7"));
    made(pay(collector, ali, 1, "2025-04-02", ",'voucher_number':22"));
    assert_status(pay(collector, ali, 999, "2025-04-02", ",'voucher_number':15"), 409);

    const char *gaps = "items.0.first=8 items.0.last=9 items.1.first=13 items.1.last=14 "
                       "items.2.first=16 items.2.last=19 items.3.first=21 missing=9";
    expect(get(collector, "/v1/reports/voucher-gaps"), gaps);
    close_at(station, "2025-05-01");
    expect(get(collector, "/v1/reports/voucher-gaps"), gaps);
    assert_books_sound(station);
}

static void debt_keeps_its_age_through_closes_voids_and_reversals(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    given_tariff(station, 1);
    opened(station, -70, "2025-01-01");
    const char *ali = opened(station, 1000, "2025-01-01");
    const char *meter = given_meter(station, ali);
    billed(station, meter, 200, "2025-02-10");
    const char *fee = adjusted(station, ali, "fee", 5, "2025-02-11");
    billed(station, meter, 230, "2025-03-15");
    const char *wrong = billed(station, meter, 9230, "2025-03-16");
    const char *payment = made(pay(station->collector, ali, 1100, "2025-03-20", ""));
    close_at(station, "2025-04-01");
    made(post(manager, text("/v1/invoices/%s/void", wrong), "{'reason':'r'}"));
    reverse(station, "adjustments", fee, "2025-04-18");
    reverse(station, "payments", payment, "2025-04-25");

    expect(get(manager, "/v1/reports/ageing?until=2025-02-01"), "days_0_30=1000.00 credit=70.00");
    expect(get(manager, "/v1/reports/ageing?until=2025-02-02"), "days_31_60=1000.00");
    expect(get(manager, "/v1/reports/ageing?until=2025-04-01"),
           "days_0_30=9030.00 days_31_60=105.00 days_61_90=0.00 outstanding=9065.00");
    expect(get(manager, "/v1/reports/ageing?until=2025-04-20"),
           "days_0_30=0.00 days_31_60=30.00 days_61_90=100.00 days_over_90=0.00 debtors=1");
    expect(get(manager, "/v1/reports/ageing?until=2025-04-30&subscriber_id=%s", ali),
           "days_0_30=0.00 days_31_60=30.00 days_61_90=200.00 days_over_90=1000.00 credit=0.00");
    expect(get(manager, "/v1/reports/ageing"), "days_over_90=1230.00 outstanding=1160.00");
}

static void a_span_that_runs_backwards_is_refused(void **state G_GNUC_UNUSED)
{
    static const char *const paths[] = {"reports/voucher-gaps", "reports/journal", "payments"};
    const struct station *station = new_station();
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        assert_problem(get(station->manager, "/v1/%s?until=2025-03-01&from=2025-03-02", paths[i]),
                       422, "FIELD_OUT_OF_ORDER");
        assert_status(get(station->manager, "/v1/%s?from=2025-03-01&until=2025-03-01", paths[i]),
                      200);
    }
}

STORIES(STORY(the_summary_adds_up_for_any_range), STORY(a_span_that_runs_backwards_is_refused),
        STORY(a_statement_runs_by_date_between_its_two_amounts),
        STORY(collections_cash_and_the_trial_balance_agree), STORY(a_close_changes_no_report),
        STORY(refused_cash_counts_once_until_it_is_in_the_books),
        STORY(gaps_are_ranges_that_nobody_has_seen),
        STORY(late_vouchers_fill_and_open_gaps_after_a_close),
        STORY(debt_keeps_its_age_through_closes_voids_and_reversals))
