/* GET /v1/changes: the snapshot, the feed, and what a page costs. */
#include "support/actions.h"
#include "support/bulk.h"
#include "support/harness.h"

static const struct answer *page_after(const struct station *station, const struct answer *page,
                                       const char *more_query)
{
    const char *cursor = page == NULL ? "" : field(page, "next_cursor");
    return assert_status(get(station->collector, "/v1/changes?cursor=%s%s", cursor, more_query),
                         200);
}

static json_t *item_in(const struct answer *page, const char *id)
{
    json_t *items = json_at(page->json, "items");
    for (size_t i = 0; i < json_array_size(items); i++)
        if (g_str_equal(json_field(json_array_get(items, i), "id"), id))
            return json_array_get(items, i);
    answer_fail(page, "no item is %s", id);
}

static void a_snapshot_holds_what_the_reads_show(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *tariff = given_tariff(station, 300), *ali = given_subscriber(station, 1000);
    const char *meter = given_meter(station, ali);
    given_invoice(station, meter, 10);
    const char *invoice = given_invoice(station, meter, 15);
    given_subscriber(new_station(), 5);

    const struct answer *page = page_after(station, NULL, "");

    assert_field(assert_field(page, "phase", "snapshot"), "more", "false");
    assert_field(assert_field(page, "utc_offset", "10800"), "items.2", NULL);
    /* Only the feed has this field. */
    assert_int_equal(json_object_del(json_at(item_in(page, tariff), "tariff"), "first_day"), 0);
    const char *const same[][3] = {{tariff, "tariff", text("tariffs/%s", tariff)},
                                   {ali, "subscriber", text("subscribers/%s", ali)},
                                   {ali, "meters.0", text("meters/%s", meter)},
                                   {ali, "invoices.0", text("invoices/%s", invoice)}};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        assert_true(json_equal(json_at(item_in(page, same[i][0]), same[i][1]),
                               get(station->manager, "/v1/%s", same[i][2])->json));
    assert_string_equal(json_field(item_in(page, ali), "cycles.0.consumption"), "15");
    assert_field(page_after(station, page, ""), "items", "[]");
}

static const char *cycle_of(const struct station *station, const char *subscriber)
{
    json_t *account = item_in(page_after(station, NULL, ""), subscriber);
    return text("%s kWh at %s", json_field(account, "cycles.0.consumption"),
                json_field(account, "cycles.0.billed_at"));
}

static void an_account_tells_the_cycle_that_its_next_reading_continues(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 300);
    const char *ali = given_subscriber(station, 0), *meter = given_meter(station, ali);
    const char *march =
        id_made_by(read_meter(station, meter, 15, "'read_at':'2025-03-20T09:00:00Z'"));
    assert_applied(close_until(station, "2025-04-01"));

    assert_applied(correct_bill(station, march, 12));
    assert_string_equal(cycle_of(station, ali), "12 kWh at 2025-03-20T09:00:00Z");

    assert_applied(read_meter(station, meter, 42, "'read_at':'2025-05-20T09:00:00Z'"));
    assert_applied(read_meter(station, meter, 43, "'read_at':'2025-04-20'"));
    assert_applied(read_meter(station, meter, 44, "'read_at':'2025-04-21'"));
    assert_string_equal(cycle_of(station, ali), "30 kWh at 2025-05-20T09:00:00Z");
}

static void the_feed_sends_a_changed_account_once_with_its_reversals(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    given_subscriber(station, 7);
    const char *ali = given_subscriber(station, 0), *meter = given_meter(station, ali);
    const char *first = given_invoice(station, meter, 1);
    const struct answer *page = page_after(station, NULL, "");

    const char *second = given_invoice(station, meter, 3);
    const char *payment = assert_applied(ask(cash_from(station, ali, 50)))->key;
    assert_applied(post(station->manager, text("/v1/invoices/%s/void", second), "{'reason':'a'}"));
    assert_applied(
        post(station->manager, text("/v1/payments/%s/reverse", payment), "{'reason':'b'}"));
    assert_status(ask(cash_from(station, ali, 9999)), 409);
    page = page_after(station, page, "");

    assert_field(assert_field(page, "phase", "feed"), "items.1", NULL);
    assert_field(page, "items.0.subscriber.balance", "100.00");
    assert_field(page, "items.0.invoices.0.id", first);
    assert_field(page, "items.0.reversals.0.document_id", payment);
    assert_field(page, "items.0.reversals.0.amount", "50.00");
    assert_field(page, "items.0.reversals.1.kind", "void");
    assert_field(page, "items.0.reversals.1.reason", "a");
}

static void what_moves_during_a_snapshot_comes_in_the_feed(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 100), *mona = given_subscriber(station, 100);
    const struct answer *page = assert_field(page_after(station, NULL, "&limit=1"), "more", "true");
    assert_applied(ask(cash_from(station, ali, 1)));
    const char *tariff = given_tariff(station, 5);

    const char *const expected[] = {mona, tariff, NULL, ali, tariff};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_field(page, "more", "true");
        page = assert_field(page_after(station, page, "&limit=1"), "items.0.id", expected[i]);
    }
    assert_field(page, "more", "false");
}

static void a_reminder_does_not_send_its_account_again(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_applied(post(station->manager, "/v1/subscribers",
                        "{'name':'Ali','phone':'771234567','opening_balance':500}"));
    const struct answer *page = page_after(station, NULL, "");

    assert_applied(post(station->manager, "/v1/sms/reminders", "{'minimum_balance':100}"));
    assert_string_equal(
        sql("SELECT count(*) FROM events WHERE station = %d AND type = 'reminder.queued'",
            station->number),
        "1");
    assert_field(page_after(station, page, ""), "items", "[]");
}

static void a_page_tells_which_of_the_members_keys_it_includes(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *managers = given_subscriber(station, 100);
    const char *applied = assert_applied(ask(cash_from(station, managers, 1)))->key;
    const char *refused = assert_status(ask(cash_from(station, managers, 999)), 409)->key;

    const char *keys = text("&keys=%s,%s,%s,%s", managers, refused, new_key(), applied);
    const struct answer *page = page_after(station, NULL, keys);
    assert_field(assert_field(page, "applied.0", applied), "applied.1", NULL);
}

static void a_bad_request_or_a_foreign_cursor_is_refused(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station(), *other = new_station();
    const struct member *as = station->collector;
    const char *foreign = field(page_after(other, NULL, ""), "next_cursor");

    assert_problem(get(as, "/v1/changes?cursor=%s", foreign), 410, "FEED_CURSOR_EXPIRED");
    assert_problem(get(as, "/v1/changes?cursor=999999_0"), 410, "FEED_CURSOR_EXPIRED");
    const char *const cursors[] = {"x", "1", "1_", "-1_0", "1_2_3_4", "99999999999999999999_0"};
    for (size_t i = 0; i < G_N_ELEMENTS(cursors); i++)
        assert_problem(get(as, "/v1/changes?cursor=%s", cursors[i]), 422, "CURSOR_INVALID");
    assert_problem(get(as, "/v1/changes?limit=0"), 422, "FIELD_NOT_POSITIVE");
    assert_problem(get(as, "/v1/changes?keys=x"), 422, "FIELD_NOT_A_UUID");
    assert_problem(get(as, "/v1/changes?since=1"), 422, "FIELD_UNKNOWN");
    assert_problem(get(as, "/v1/changes?keys=%s", repeated(",", 200)), 413, "TOO_MANY_OPERATIONS");
    assert_status(get(NULL, "/v1/changes"), 401);
    assert_status(post(as, "/v1/changes", "{}"), 405);
}

static void a_page_is_compressed_only_for_a_client_that_asks(void **state G_GNUC_UNUSED)
{
    struct request request = {.as = new_station()->collector, .path = "/v1/changes"};
    const char *const cases[][2] = {{"gzip", "gzip"},
                                    {"br, GZIP;q=0.5", "gzip"},
                                    {"*", "gzip"},
                                    {"identity", NULL},
                                    {"gzip;q=0, *", NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct answer *page =
            ask(with_header(request, text("Accept-Encoding: %s", cases[i][0])));
        assert_header(assert_status(page, 200), "Content-Encoding", cases[i][1]);
        assert_int_equal(g_str_has_prefix(page->body, "\x1f\x8b"), cases[i][1] != NULL);
    }
    request.path = "/v1/changes?cursor=999999_0";
    assert_header(ask(with_header(request, "Accept-Encoding: gzip")), "Content-Encoding", NULL);
}

/* Rows that the page's statement reads, as the ingress runs it. `snapshot` may be "NULL". */
static int64_t rows_read(const struct station *station, int event, const char *snapshot)
{
    const char *counted = "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class"
                          " WHERE relname ~ '^(subscribers|meters|invoices|ledger|events)'";
    PGconn *session = session_as("ingress");
    sql_in(session, "BEGIN; SET LOCAL jit = off; SET LOCAL sanad.station = %d", station->number);
    sql_in(session, "PREPARE page (bigint, bigint, bigint, bigint, uuid[], uuid, bigint) AS %s",
           file_text(SANAD_SOURCE_DIR "/services/ingress/sql/changes_page.sql"));
    const char *page =
        sql_in(session, "EXECUTE page (%d, event_stamp(%d), %s, 20, '{%s}', '%s', 1e6)", event,
               event, snapshot, new_key(), station->collector->id);
    assert_contains(page, "\"invoices\":[{");
    int64_t rows = g_ascii_strtoll(sql_in(session, "%s", counted), NULL, 10);
    sql_in(session, "ROLLBACK");
    return rows;
}

static void a_page_reads_its_own_rows_and_not_the_stations(void **state G_GNUC_UNUSED)
{
    const int size = 3000, budget = 20 * 15; /* no room for the ten entries of each account */
    const struct station *station = new_station();
    const char *last = sql("SELECT last_event FROM stations WHERE station = %d", station->number);
    sql("%s", file_text(SANAD_SOURCE_DIR "/tests/integration/fill_station.sql"));
    sql_afterwards("CALL pg_temp.empty_station(%d)", station->number);
    sql("CALL pg_temp.fill_station(%d, %d)", station->number, size);
    sql_afterwards("SET session_replication_role = replica;"
                   "DELETE FROM events WHERE station = %d AND number > %s;"
                   "RESET session_replication_role",
                   station->number, last);
    sql("INSERT INTO events (station, type, number, recorded_at, subject_id, subscriber_id)"
        " SELECT station, 'subscriber.added', event, now(), id, id FROM subscribers"
        " WHERE station = %d",
        station->number);

    for (int analysed = 0; analysed < 2; analysed++) {
        assert_in_range(rows_read(station, 1, text("%d", size / 2)), 20, budget);
        assert_in_range(rows_read(station, 1, "NULL"), 20, budget);
        sql("ANALYZE subscribers, meters, invoices, ledger, events");
    }
}

static void an_account_of_8000_meters_reads_a_few_rows_for_each(void **state G_GNUC_UNUSED)
{
    const int count = 8000;
    const struct station *station = new_station();
    given_tariff(station, 1);
    const char *ali = given_subscriber(station, 0);
    given_readings(station, given_meters(station, ali, count), count, 5);
    assert_applied(ask(cash_from(station, ali, 7)));

    assert_in_range(rows_read(station, 1, "0"), count, 10 * count);

    json_t *account = item_in(page_after(station, NULL, ""), ali);
    assert_int_equal(json_array_size(json_at(account, "invoices")), count);
    const char *const expected[][2] = {
        {"invoices.0.status", "paid"},
        {"invoices.1.remaining", "3.00"},
        {"invoices.7999.remaining", "39993.00"},
        {"invoices.1.carried_into", json_field(account, "invoices.7999.id")}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(json_field(account, expected[i][0]), expected[i][1]);
}

static void long_chains_read_a_few_rows_for_each_link(void **state G_GNUC_UNUSED)
{
    const size_t links = 1000;
    const struct station *station = new_station();
    const struct member *as = station->manager;
    const char *ali = given_subscriber(station, 0), *meter = given_meter(station, ali);
    given_tariff(station, 1);
    const char *live = given_invoice(station, meter, 0);
    struct request *steps = keep_new(struct request, 4 * links);
    for (struct request *step = steps; step < steps + 4 * links; step += 4) {
        step[0] = prepare(as, text("/v1/meters/%s/replace", meter),
                          "{'final_reading':0,'serial':'S','initial_reading':0}");
        meter = step[0].key;
        step[1] = prepare(as, "/v1/tariffs", "{'subscriber_id':'%s','price_per_kwh':2}", ali);
        step[2] = reading_of(station, meter, 1);
        step[3] = prepare(as, text("/v1/invoices/%s/void", step[2].key), "{'reason':'r'}");
    }
    upload_all(as, steps, 4 * links);

    assert_in_range(rows_read(station, 1, "0"), links, 4 * links);
    json_t *invoice = json_at(item_in(page_after(station, NULL, ""), ali), "invoices.0");
    assert_true(json_equal(invoice, get(as, "/v1/invoices/%s", live)->json));
}

struct copy {
    json_t *items; /* by id */
    size_t accounts_sent, largest_page;
    const struct answer *page;
};

static void catch_up(const struct station *station, struct copy *copy, const char *query)
{
    copy->accounts_sent = copy->largest_page = 0;
    do {
        copy->page = page_after(station, copy->page, query);
        copy->largest_page = MAX(copy->largest_page, strlen(copy->page->body));
        json_t *items = json_at(copy->page->json, "items");
        for (size_t i = 0; i < json_array_size(items); i++) {
            json_t *item = json_array_get(items, i);
            json_object_set(copy->items, json_field(item, "id"), item);
            copy->accounts_sent += g_str_equal(json_field(item, "type"), "account");
        }
    } while (g_str_equal(field(copy->page, "more"), "true"));
}

static void release_json(void *json)
{
    json_decref(json);
}

static struct copy first_copy(const struct station *station)
{
    struct copy copy = {.items = keep(json_object(), release_json)};
    catch_up(station, &copy, "");
    return copy;
}

static void a_page_ends_at_2_mib_and_the_next_loses_nothing(void **state G_GNUC_UNUSED)
{
    enum {
        ACCOUNTS = 12,
        METERS = 400, /* some 600 kB */
    };
    const struct station *station = new_station();
    given_tariff(station, 1);
    const char *ids[ACCOUNTS];
    for (size_t i = 0; i < ACCOUNTS; i++) {
        ids[i] = given_subscriber(station, 0);
        given_readings(station, given_meters(station, ids[i], METERS), METERS, 5);
    }
    struct copy copy = first_copy(station);
    assert_int_equal(copy.accounts_sent, ACCOUNTS);
    assert_in_range(copy.largest_page, 2 << 20, 3 << 20);

    for (size_t i = 0; i < 3 * (size_t)ACCOUNTS; i++)
        given_tariff_of(station, json("'subscriber_id':'%s','price_per_kwh':2", ids[i % ACCOUNTS]));
    for (size_t i = 0; i < ACCOUNTS; i += 2)
        assert_applied(ask(cash_from(station, ids[i], 1)));
    catch_up(station, &copy, "");

    assert_int_equal(copy.accounts_sent, ACCOUNTS);
    assert_in_range(copy.largest_page, 2 << 20, 3 << 20);
    assert_int_equal(json_object_size(copy.items), 1 + 4 * ACCOUNTS);
    assert_true(json_equal(copy.items, first_copy(station).items));
}

static void a_round_of_readings_sends_a_large_account_once(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 1);
    struct copy copy = first_copy(station);
    given_readings(station, given_meters(station, given_subscriber(station, 0), 1000), 1000, 5);
    given_many(prepare(station->manager, "/v1/tariffs", "{'price_per_kwh':2}"), 150);

    catch_up(station, &copy, "&limit=100");

    assert_int_equal(copy.accounts_sent, 1);
    assert_true(json_equal(copy.items, first_copy(station).items));
}

STORIES(STORY(a_snapshot_holds_what_the_reads_show),
        STORY(an_account_tells_the_cycle_that_its_next_reading_continues),
        STORY(the_feed_sends_a_changed_account_once_with_its_reversals),
        STORY(what_moves_during_a_snapshot_comes_in_the_feed),
        STORY(a_reminder_does_not_send_its_account_again),
        STORY(a_page_tells_which_of_the_members_keys_it_includes),
        STORY(a_bad_request_or_a_foreign_cursor_is_refused),
        STORY(a_page_is_compressed_only_for_a_client_that_asks),
        STORY(a_page_reads_its_own_rows_and_not_the_stations),
        STORY(an_account_of_8000_meters_reads_a_few_rows_for_each),
        STORY(long_chains_read_a_few_rows_for_each_link),
        STORY(a_page_ends_at_2_mib_and_the_next_loses_nothing),
        STORY(a_round_of_readings_sends_a_large_account_once))
