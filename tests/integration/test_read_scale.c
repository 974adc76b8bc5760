/* A page costs the rows that it shows, not the station's, and a report never holds up a write. */
#include "support/bulk.h"
#include "support/harness.h"

enum {
    SUBSCRIBERS = 10000, /* with ten entries each */
    PAGE = 10,
    ROW_BUDGET = 500,
};

static const struct station *filled_station(int subscribers)
{
    const struct station *station = new_station();
    sql("%s", file_text(SANAD_SOURCE_DIR "/tests/integration/fill_station.sql"));
    sql_afterwards("CALL pg_temp.empty_station(%d)", station->number);
    sql("CALL pg_temp.fill_station(%d, %d)", station->number, subscribers);
    return station;
}

static const char *made_up(const char *what, int n)
{
    return sql("SELECT pg_temp.made_up('%s', %d)", what, n);
}

/* A backend keeps its statistics to itself for a while, but hands them in when it ends. */
static void end_backends(const char *roles)
{
    const char *ended =
        sql("SELECT coalesce(array_agg(pid), '{}'), count(pg_terminate_backend(pid))"
            " FROM pg_stat_activity WHERE usename LIKE '%s'",
            roles);
    eventually(!sql_finds("SELECT FROM pg_stat_activity"
                          " WHERE pid = ANY (split_part('%s', '|', 1)::integer[])",
                          ended));
}

/* A table of a few pages, as other tests may have left one, is rightly read whole. */
static int64_t rows_read_so_far(void)
{
    end_backends("sanad_ingress");
    return sql_number(
        "SELECT sum(pg_stat_get_tuples_returned(c.oid)) FROM pg_class c" /* tables and indexes */
        " WHERE relname ~ '^(ledger|subscribers|meters|invoices|payments|adjustments|refusals|"
        "events|sms_states)' AND (relkind = 'i' OR pg_relation_size(c.oid) > 10 * 8192)");
}

static int64_t rows_read_by(const struct station *station, const char *path)
{
    int64_t before = rows_read_so_far();
    assert_status(ask_until_settled((struct request){.as = station->manager, .path = path}), 200);
    return rows_read_so_far() - before;
}

static void assert_cheap(const struct member *as, const char *const *paths)
{
    int64_t before = rows_read_so_far();
    for (; *paths != NULL; paths++) {
        assert_status(ask_until_settled((struct request){.as = as, .path = *paths}), 200);
        int64_t after = rows_read_so_far();
        assert_that(after > before && after - before <= ROW_BUDGET, "%s read %lld rows", *paths,
                    (long long)(after - before));
        before = after;
    }
}

#define PAGE_OF(format, ...) text("/v1/" format "&limit=%d", __VA_ARGS__, PAGE)

static const char *deep_in(const struct station *station, const char *list)
{
    const char *path = text("/v1/%s?limit=500", list);
    const char *cursor = field(
        ask_until_settled((struct request){.as = station->manager, .path = path}), "next_cursor");
    for (int page = 0; page < 2; page++)
        cursor = field(get(station->manager, "%s&cursor=%s", path, cursor), "next_cursor");
    return PAGE_OF("%s?cursor=%s", list, cursor);
}

static void assert_reads_are_cheap(const struct station *station)
{
    const char *subscriber = made_up("subscriber", SUBSCRIBERS / 2);
    const char *const paths[] = {
        text("/v1/subscribers/%s/statement?from=2025-02-01", subscriber),
        text("/v1/subscribers/%s/ledger", subscriber),
        text("/v1/invoices/%s", made_up("document", SUBSCRIBERS + 2)),
        deep_in(station, "subscribers"),
        deep_in(station, "meters"),
        deep_in(station, "invoices"),
        deep_in(station, "payments"),
        deep_in(station, "adjustments"),
        PAGE_OF("subscribers?archived=%s", "true"),
        PAGE_OF("subscribers?q=%s", "%D8%A7%D8%AD%D9%85%D8%AF"),       /* احمد, a common name */
        PAGE_OF("subscribers?q=%s", "%D8%B2%D8%A8%D9%8A%D8%B1%D9%8A"), /* زبيري, the last one's */
        PAGE_OF("subscribers?q=%s", "sn9876"),
        PAGE_OF("subscribers?q=%s", "%25"),
        PAGE_OF("meters?in_service=%s", "false"),
        PAGE_OF("invoices?meter_id=%s", made_up("meter", 7)),
        PAGE_OF("invoices?number=%d", 7),
        PAGE_OF("payments?until=%s", "2025-02-05"),
        PAGE_OF("payments?subscriber_id=%s&member_id=%s", subscriber, station->collector->id),
        PAGE_OF("payments?member_id=%s", station->manager->id),
        PAGE_OF("payments?method=%s", "transfer"),
        PAGE_OF("review?status=%s", "open"),
        NULL,
    };
    assert_cheap(station->manager, paths);
    assert_cheap(station->collector,
                 (const char *[]){PAGE_OF("payments?subscriber_id=%s", subscriber), NULL});
}

/* Without these statistics, as in a ledger of many members, the planner expects a member's entries
 * to be scattered, and fewer than a page. */
static void assert_busy_members_pages_are_cheap(const struct station *station)
{
    sql_afterwards("ANALYZE ledger");
    sql("DELETE FROM pg_statistic USING pg_attribute WHERE starelid = 'ledger'::regclass"
        " AND (attrelid, attnum, attname) = (starelid, staattnum, 'member_id')");
    const char *collector = station->collector->id;
    const char *const paths[] = {PAGE_OF("payments?member_id=%s", collector),
                                 PAGE_OF("payments?member_id=%s&method=cash", collector),
                                 PAGE_OF("invoices?member_id=%s", collector), NULL};
    assert_cheap(station->manager, paths);
}

static void a_page_reads_few_rows_whatever_the_statistics_say(void **state G_GNUC_UNUSED)
{
    filled_station(SUBSCRIBERS / 20);
    sql("ANALYZE");
    const struct station *unseen = filled_station(SUBSCRIBERS);
    end_backends("sanad\\_%");
    sql("SELECT pg_stat_force_next_flush()");
    assert_reads_are_cheap(unseen);

    sql("ANALYZE; SELECT pg_stat_force_next_flush()");
    assert_reads_are_cheap(unseen);
    assert_busy_members_pages_are_cheap(unseen);
}

/* Returns the key of the last. Every other one is refused. */
static const char *given_payments(const struct station *station, const char *subscriber,
                                  int uploads)
{
    struct request payments[500];
    for (int upload = 0; upload < uploads; upload++) {
        for (size_t i = 0; i < G_N_ELEMENTS(payments); i++)
            payments[i] = prepare(station->collector, "/v1/payments",
                                  "{'subscriber_id':'%s','amount':1,'method':'cash',"
                                  "'received_at':'2025-01-15','allow_credit':%s}",
                                  subscriber, i % 2 == 1 ? "true" : "false");
        assert_status(ask(upload_of(station->collector, payments, G_N_ELEMENTS(payments))), 200);
    }
    return payments[G_N_ELEMENTS(payments) - 1].key;
}

static void given_debtors(const struct station *station)
{
    struct request debtors[500];
    for (size_t i = 0; i < G_N_ELEMENTS(debtors); i++)
        debtors[i] = prepare(
            station->manager, "/v1/subscribers",
            "{'name':'Ali','phone':'771234567','opening_balance':1,'occurred_at':'2025-01-01'}");
    assert_status(ask(upload_of(station->manager, debtors, G_N_ELEMENTS(debtors))), 200);
}

/* Returns the last. Each follows a payment, as it would at a working station. */
static const char *given_reminder_runs(const struct station *station)
{
    const char *payer = given_subscriber(station, 1000);
    const char *run = NULL;
    for (int i = 0; i < 8; i++) {
        assert_applied(ask(cash_from(station, payer, 1)));
        run = assert_applied(post(station->manager, "/v1/sms/reminders", "{}"))->key;
    }
    return run;
}

static void settle(const struct station *station)
{
    eventually(!sql_finds("SELECT FROM relay_cursors JOIN stations USING (station)"
                          " WHERE station = %d AND position < last_event",
                          station->number));
    end_backends("sanad\\_%");
    sql("ANALYZE; SELECT pg_stat_force_next_flush()");
}

static void closed_periods_and_others_messages_are_not_read(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 0);
    const char *huda = given_subscriber(station, 9);
    given_debtors(station);
    const char *payment = given_payments(station, ali, 4);
    const char *run = given_reminder_runs(station);
    assert_applied(ask(cash_from(station, huda, 1)));
    given_payments(station, ali, 4);
    assert_applied(post(station->manager, "/v1/periods/close", "{'until':'2025-02-01'}"));
    settle(station);

    const char *const paths[] = {"/v1/reports/collections",
                                 "/v1/reports/trial-balance?from=2025-02-01",
                                 text("/v1/trace/%s", payment),
                                 text("/v1/sms?source_id=%s", payment),
                                 text("/v1/sms?subscriber_id=%s", huda),
                                 PAGE_OF("sms?source_id=%s", run),
                                 NULL};
    assert_cheap(station->manager, paths);
    assert_field(get(station->manager, "/v1/reports/collections"), "items.0.payments", "2009");
    assert_field(get(station->manager, "/v1/trace/%s", payment), "sms.0.id",
                 text("payment:%s:received:v1", payment));
}

/* Applied, and numbered from `first`. */
static void given_vouchers(const struct station *station, const char *subscriber, int first)
{
    struct request payments[500];
    for (size_t i = 0; i < G_N_ELEMENTS(payments); i++)
        payments[i] = prepare(station->collector, "/v1/payments",
                              "{'subscriber_id':'%s','amount':1,'method':'cash',"
                              "'voucher_number':%d}",
                              subscriber, first + (int)i);
    assert_status(ask(upload_of(station->collector, payments, G_N_ELEMENTS(payments))), 200);
}

static void a_subscribers_messages_are_found_without_reading_an_import(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 9000);
    const char *huda = given_subscriber(station, 90);
    for (int upload = 0; upload < 3; upload++)
        given_debtors(station);
    for (int round = 0; round < 6; round++) {
        given_vouchers(station, ali, 1 + 500 * round);
        assert_applied(ask(cash_from(station, huda, 1)));
        assert_applied(ask(cash_from(station, huda, 2)));
    }
    settle(station);

    const char *path = text("/v1/sms?subscriber_id=%s", huda);
    assert_cheap(station->manager, (const char *[]){path, NULL});
    assert_field(get(station->manager, "%s", path), "items.11.subscriber_id", huda);
}

static void vouchers_from_before_a_close_are_not_read(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 9000);
    given_vouchers(station, ali, 1);
    given_vouchers(station, ali, 504);
    assert_applied(post(station->manager, "/v1/periods/close", "{'until':'2025-02-01'}"));
    assert_applied(post(station->collector, "/v1/payments",
                        "{'subscriber_id':'%s','amount':1,'method':'cash','voucher_number':1004}",
                        ali));
    settle(station);

    assert_cheap(station->manager, (const char *[]){"/v1/reports/voucher-gaps", NULL});
    assert_field(get(station->manager, "/v1/reports/voucher-gaps"), "missing", "3");
}

static void a_journal_reads_only_its_own_dates(void **state G_GNUC_UNUSED)
{
    const struct station *station = filled_station(SUBSCRIBERS);
    end_backends("sanad\\_%");
    sql("ANALYZE; SELECT pg_stat_force_next_flush()");
    int64_t entries = rows_in(station, "ledger");
    sql("SELECT pg_stat_force_next_flush()");

    /* A tenth of the entries, each found, read and given its subscriber's name. */
    const char *path = "/v1/reports/journal?until=2025-01-16";
    assert_in_range(rows_read_by(station, path), entries / 10, entries / 2);
}

/* Half of its log is meters being added, which no message tells of. */
static void a_large_account_is_read_once_for_a_whole_list(void **state G_GNUC_UNUSED)
{
    const int count = 2000;
    const struct station *station = new_station();
    given_tariff(station, 1);
    const char *ali = given_subscriber(station, 0);
    const struct request *meters = given_meters(station, ali, count);
    given_readings(station, meters, count / 2, 5);
    given_many(prepare(station->manager, "/v1/tariffs", "{'price_per_kwh':2}"), count);
    given_readings(station, meters + count / 2, count / 2, 5);
    settle(station);

    const char *const paths[] = {"/v1/invoices?limit=1000", "/v1/invoices?format=csv",
                                 text("/v1/sms?subscriber_id=%s", ali)};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_in_range(rows_read_by(station, paths[i]), count, 10 * count);
}

/* Rows that the steps of a manager's report handle, which counts those of no table too. */
static int64_t rows_handled(const struct station *station, const char *report)
{
    GString *query = g_string_new(file_text(text(SANAD_SOURCE_DIR "/domain/%s.sql", report)));
    const char *const values[][2] = {
        {":from", "NULL::timestamptz"}, {":until", "NULL::timestamptz"},
        {":member_id", "NULL::uuid"},   {":viewer", "NULL::uuid"},
        {":manager", "true"},           {":digits", "2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        g_string_replace(query, values[i][0], values[i][1], 0);
    PGconn *session = session_as("ingress");
    sql_in(session, "SET jit = off; SET sanad.station = %d", station->number);
    const char *plan = sql_in(session, "EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) %s",
                              (char *)keep(g_string_free(query, FALSE), g_free));
    return sql_number("SELECT sum(value::numeric * (step -> 'Actual Loops')::numeric)::bigint"
                      " FROM jsonb_path_query($plan$%s$plan$, 'strict $.** ? (exists (@.\"Actual "
                      "Loops\"))') step,"
                      " jsonb_each(step) WHERE key ~ '^(Actual Rows|Rows Removed)'",
                      plan);
}

static void the_cash_report_is_linear_in_members(void **state G_GNUC_UNUSED)
{
    const int count = 1000;
    const struct station *station = new_station();
    const struct member *as = station->manager;
    const struct request *members =
        given_many(prepare(as, "/v1/members", "{'name':'Huda','role':'collector'}"), count);
    struct request *handovers = keep_new(struct request, count);
    for (int i = 0; i < count; i++)
        handovers[i] =
            prepare(as, "/v1/handovers", "{'member_id':'%s','amount':1}", members[i].key);
    upload_all(as, handovers, count);
    sql("ANALYZE");

    assert_in_range(rows_handled(station, "cash/reads/cash"), count, 100 * count);
    assert_field(get(as, "/v1/reports/cash"), "cash_held", "-1000.00");
}

static void blocked_reports_delay_no_write_and_no_other_read(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    assert_status(ask(cash_from(station, ali, 5000)), 409);

    /* The cash report stops half way, at its first refusal, with its snapshot and its locks. */
    sql("CREATE POLICY stall ON refusals AS RESTRICTIVE TO sanad_ingress"
        " USING (pg_advisory_xact_lock_shared(station) IS NOT NULL)");
    sql_afterwards("DROP POLICY stall ON refusals");
    PGconn *holder = hold("SELECT pg_advisory_xact_lock(%d)", station->number);
    const size_t count = 16;
    struct request report = {.as = station->manager, .path = "/v1/reports/cash"};
    struct flight *reports = launch_all(copies_of(report, count), count, count);
    int backend = await_blocked("sanad-ingress", holder);

    assert_applied(ask(cash_from(station, ali, 400)));
    assert_applied(post(station->manager, "/v1/periods/close", "{'until':'2025-01-01'}"));
    assert_field(get(new_member(station, "collector"), "/v1/subscribers/%s", ali), "balance",
                 "600.00");
    assert_sql("t", "SELECT %d = ANY (pg_blocking_pids(%d))", PQbackendPID(holder), backend);

    let_go(holder);
    assert_int_equal(count_status(land(reports), count, 200), count);
}

STORIES(STORY(a_page_reads_few_rows_whatever_the_statistics_say),
        STORY(closed_periods_and_others_messages_are_not_read),
        STORY(a_subscribers_messages_are_found_without_reading_an_import),
        STORY(vouchers_from_before_a_close_are_not_read), STORY(a_journal_reads_only_its_own_dates),
        STORY(a_large_account_is_read_once_for_a_whole_list),
        STORY(the_cash_report_is_linear_in_members),
        STORY(blocked_reports_delay_no_write_and_no_other_read))
