/* Reading one thing, paging and filtering lists, and who sees what. */
#include "support/harness.h"

static const char *made(const struct answer *answer)
{
    return assert_applied(answer)->key;
}

/* One field of every item, joined by spaces, following the cursor through pages of two. */
static const char *listed(const struct member *as, const char *name, const char *path)
{
    const char *values = "";
    const char *first = text("%s%climit=2", path, strchr(path, '?') != NULL ? '&' : '?');
    for (const char *next = first; next != NULL;) {
        const struct answer *page = (assert_status)(get(as, "%s", next), 200);
        for (size_t i = 0; i < json_array_size(json_at(page->json, "items")); i++)
            values = text("%s %s", values, field(page, text("items.%zu.%s", i, name)));
        const char *cursor = json_string_value(json_at(page->json, "next_cursor"));
        next = cursor != NULL ? text("%s&cursor=%s", first, cursor) : NULL;
    }
    return *values != '\0' ? values + 1 : values;
}

#define assert_listed(as, name, expected, ...) \
    assert_string_equal(HERE(listed(as, name, text(__VA_ARGS__))), expected)

/* Returns the id. */
static const char *assert_reads_back(const struct member *as, const char *collection,
                                     const struct answer *written)
{
    const char *id = field(assert_applied(written), "id");
    const struct answer *read = assert_status(get(as, "%s/%s", collection, id), 200);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(written->json, name, value)
    {
        if (!json_equal(value, json_object_get(read->json, name)))
            answer_fail(read, "%s differs from the write's answer: %s", name, written->body);
    }
    return id;
}

#define WRITE_AND_READ(as, collection, ...) \
    assert_reads_back(as, collection, post(as, collection, __VA_ARGS__))

static void write_and_read_everything(const struct station *station)
{
    const struct member *manager = station->manager;
    const char *ali = WRITE_AND_READ(manager, "/v1/subscribers",
                                     "{'name':'علي','phone':'٧٧١','opening_balance':-7}");
    WRITE_AND_READ(manager, "/v1/tariffs", "{'price_per_kwh':'0.000001','fixed_fee':0}");
    WRITE_AND_READ(manager, "/v1/tariffs",
                   "{'subscriber_id':'%s','fixed_fee':1000,'effective_from':'2025-01-01',"
                   "'blocks':[{'up_to':'10.5','price_per_kwh':100},{'price_per_kwh':'250.125'}]}",
                   ali);
    const char *meter = WRITE_AND_READ(manager, "/v1/meters",
                                       "{'subscriber_id':'%s','serial':'S1','digits':5,"
                                       "'initial_reading':'100.250','multiplier':'2.5'}",
                                       ali);
    const char *invoice = WRITE_AND_READ(
        manager, "/v1/invoices",
        "{'meter_id':'%s','reading':'200.001','read_at':'2025-03-01T10:00:00.250+03:00'}", meter);
    assert_reads_back(
        manager, "/v1/invoices",
        post(manager, text("/v1/invoices/%s/correct", invoice), "{'reading':120,'reason':'typo'}"));
    assert_reads_back(manager, "/v1/meters",
                      post(manager, text("/v1/meters/%s/replace", meter),
                           "{'final_reading':130,'serial':'S2','initial_reading':0}"));
    assert_reads_back(manager, "/v1/payments", ask(cash_from(station, ali, 10)));
    WRITE_AND_READ(manager, "/v1/adjustments",
                   "{'subscriber_id':'%s','kind':'fee','amount':999999999999,'reason':'r'}", ali);
    WRITE_AND_READ(manager, "/v1/handovers", "{'member_id':'%s','amount':11}",
                   station->collector->id);
    assert_reads_back(manager, "/v1/periods",
                      post(manager, "/v1/periods/close", "{'until':'2025-04-01'}"));
    WRITE_AND_READ(manager, "/v1/members", "{'name':'Huda','role':'collector'}");
    WRITE_AND_READ(manager, "/v1/devices", "{'name':'Spare','token':'%s'}", new_key());
}

static void a_read_repeats_its_write_in_any_currency(void **state G_GNUC_UNUSED)
{
    write_and_read_everything(new_station());
    write_and_read_everything(
        new_station_with("--currency KWD --timezone Asia/Kuwait --country KW"));
    write_and_read_everything(new_station_with("--currency DJF --timezone UTC --country DJ"));
}

static void an_invoices_state_follows_the_ledger(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    const char *tariff = given_tariff(station, 100);
    const char *ali = given_subscriber(station, 0);
    const char *a = given_invoice(station, given_meter(station, ali), 10);
    const char *b = given_invoice(station, given_meter(station, ali), 5);
    assert_listed(manager, "status", "unpaid unpaid", "/v1/invoices");
    assert_listed(manager, "carried_into", text("null %s", b), "/v1/invoices");
    assert_field(get(manager, "/v1/invoices/%s", a), "tariff.id", tariff);

    const char *payment = made(ask(cash_on_invoice(station, ali, b, 1000)));
    made(post(manager, "/v1/adjustments",
              "{'subscriber_id':'%s','kind':'fee','amount':70,'reason':'late'}", ali));
    assert_listed(manager, "status", "partly_paid paid", "/v1/invoices");
    assert_listed(manager, "remaining", "500.00 0.00", "/v1/invoices");

    made(post(manager, text("/v1/payments/%s/reverse", payment), "{'reason':'forged'}"));
    assert_listed(manager, "status", "unpaid unpaid", "/v1/invoices");
    assert_listed(manager, "remaining", "1500.00 1000.00", "/v1/invoices");

    made(post(manager, text("/v1/invoices/%s/void", b), "{'reason':'wrong meter'}"));
    assert_listed(manager, "status", "void unpaid", "/v1/invoices");
    assert_listed(manager, "remaining", "0.00 1000.00", "/v1/invoices");
    assert_listed(manager, "carried_into", "null null", "/v1/invoices");
    assert_field(get(manager, "/v1/invoices/%s", b), "void.reason", "wrong meter");

    const char *ledger = text("/v1/subscribers/%s/ledger", ali);
    assert_listed(manager, "amount", "1000.00 500.00 -1000.00 70.00 1000.00 -500.00", "%s", ledger);
    assert_listed(manager, "balance", "1000.00 1500.00 500.00 570.00 1570.00 1070.00", "%s",
                  ledger);
    assert_listed(manager, "reason", "null null null late forged wrong meter", "%s", ledger);
    assert_field(get(manager, "%s", ledger), "items.2.member_id", station->collector->id);
    assert_field(get(manager, "%s", ledger), "items.4.member_id", manager->id);
}

static void pay(const struct member *as, const char *subscriber, int amount, const char *method,
                const char *date)
{
    made(post(as, "/v1/payments",
              "{'subscriber_id':'%s','amount':%d,'method':'%s','received_at':'%s'}", subscriber,
              amount, method, date));
}

static void payments_page_by_date_through_ties_and_filters(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    const struct member *collector = station->collector;
    const char *ali = given_subscriber(station, 100);
    const char *huda = given_subscriber(station, 100);
    pay(collector, ali, 1, "cash", "2025-03-03");
    pay(collector, huda, 2, "cash", "2025-03-02");
    pay(manager, ali, 3, "transfer", "2025-03-02");
    pay(collector, ali, 4, "transfer", "2025-03-02");
    pay(manager, huda, 5, "cash", "2025-03-01T23:59:59.999999+03:00");

    assert_listed(manager, "amount", "1.00 4.00 3.00 2.00 5.00", "/v1/payments");
    assert_listed(manager, "amount", "4.00 3.00 2.00",
                  "/v1/payments?from=2025-03-02&until=2025-03-03");
    assert_listed(manager, "amount", "2.00 5.00", "/v1/payments?subscriber_id=%s", huda);
    assert_listed(manager, "amount", "4.00 3.00", "/v1/payments?method=transfer");
    assert_listed(manager, "amount", "5.00", "/v1/payments?method=cash&member_id=%s", manager->id);
    assert_listed(collector, "amount", "1.00 4.00 2.00", "/v1/payments");
    assert_listed(collector, "amount", "", "/v1/payments?member_id=%s", manager->id);
}

static void subscribers_meters_tariffs_and_invoices_filter(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *as = station->collector;
    const char *ali = given_subscriber(station, 1);
    const char *huda = given_subscriber(station, 2);
    const char *gone = given_subscriber(station, 3);
    made(post(station->manager, text("/v1/subscribers/%s/archive", gone), "{}"));
    assert_listed(as, "balance", "1.00 2.00 3.00", "/v1/subscribers");
    assert_listed(as, "id", gone, "/v1/subscribers?archived=true");

    given_tariff(station, 10);
    made(post(station->manager, "/v1/tariffs", "{'subscriber_id':'%s','price_per_kwh':20}", huda));
    given_tariff(station, 30);
    assert_listed(as, "price_per_kwh", "30 20 10", "/v1/tariffs");
    assert_listed(as, "price_per_kwh", "30 10", "/v1/tariffs?owner=station");
    assert_listed(as, "price_per_kwh", "20", "/v1/tariffs?subscriber_id=%s", huda);

    const char *meters[] = {given_meter(station, ali), given_meter(station, ali),
                            given_meter(station, huda)};
    for (int i = 0; i < 3; i++)
        given_invoice(station, meters[i], i + 1);
    made(post(station->manager, text("/v1/meters/%s/remove", meters[0]), "{}"));
    assert_listed(as, "reading", "1 2 3", "/v1/meters");
    assert_listed(as, "reading", "2", "/v1/meters?subscriber_id=%s&in_service=true", ali);
    assert_listed(as, "number", "3 2 1", "/v1/invoices?member_id=%s", as->id);
    assert_listed(as, "number", "2 1", "/v1/invoices?subscriber_id=%s", ali);
    assert_listed(as, "number", "2", "/v1/invoices?meter_id=%s", meters[1]);
    assert_listed(as, "reading", "3", "/v1/invoices?number=3");
}

static void adjustments_and_periods_page_newest_first(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    const char *ali = given_subscriber(station, 100);
    const char *kinds[] = {"fee", "discount", "fee", "write_off", "fee"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        made(post(manager, "/v1/adjustments",
                  "{'subscriber_id':'%s','kind':'%s','amount':1,'reason':'%zu'}", ali, kinds[i],
                  i));
    assert_listed(manager, "reason", "4 3 2 1 0", "/v1/adjustments");
    assert_listed(manager, "reason", "4 2 0", "/v1/adjustments?kind=fee");

    for (int month = 1; month <= 3; month++)
        made(post(manager, "/v1/periods/close", "{'until':'2025-%02d-01'}", month));
    assert_listed(manager, "from", "2025-01-31T21:00:00Z 2024-12-31T21:00:00Z null", "/v1/periods");
}

static void the_review_queue_shows_open_items_with_their_requests(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    const char *ali = given_subscriber(station, 0);
    const char *keys[3];
    for (int i = 0; i < 3; i++)
        keys[i] = assert_status(ask(cash_from(station, ali, i + 1)), 409)->key;
    made(post(manager, text("/v1/review/%s/resolve", keys[1]),
              "{'decision':'dismiss','reason':'never paid'}"));

    assert_listed(manager, "request.amount", "1.00 3.00", "/v1/review");
    assert_listed(manager, "reason", "never paid", "/v1/review?status=resolved");
    assert_listed(manager, "status", "open resolved open", "/v1/review?status=all");
    assert_listed(manager, "id", "", "/v1/review?member_id=%s", manager->id);
    const struct answer *item = get(manager, "/v1/review/%s", keys[0]);
    assert_field(item, "code", "PAYMENT_EXCEEDS_BALANCE");
    assert_field(item, "path", "/v1/payments");
    assert_field(item, "cash", "1.00");
}

static void a_collector_sees_only_their_own_devices_and_handovers(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *manager = station->manager;
    const struct member *collector = station->collector;
    const struct member *other = new_member(station, "collector");
    made(post(manager, "/v1/handovers", "{'member_id':'%s','amount':1}", collector->id));
    const char *others =
        made(post(manager, "/v1/handovers", "{'member_id':'%s','amount':2}", other->id));
    const char *spare = made(post(collector, "/v1/devices", "{'token':'%s'}", new_key()));

    assert_listed(manager, "amount", "2.00 1.00", "/v1/handovers");
    assert_listed(collector, "amount", "1.00", "/v1/handovers");
    assert_problem(get(collector, "/v1/handovers/%s", others), 404, "HANDOVER_NOT_FOUND");
    assert_listed(collector, "id", text("%s %s", collector->device_id, spare), "/v1/devices");
    assert_listed(manager, "id", spare, "/v1/devices?state=pending");
    assert_problem(get(other, "/v1/devices/%s", spare), 404, "DEVICE_NOT_FOUND");
    assert_listed(manager, "role", "manager collector collector", "/v1/members");
    assert_listed(manager, "id", manager->id, "/v1/members?role=manager");
    assert_problem(get(collector, "/v1/members"), 403, "FORBIDDEN");

    const struct answer *me = get(collector, "/v1/me");
    assert_field(me, "member.cash_held", "-1.00");
    assert_field(me, "device.id", collector->device_id);
    assert_field(me, "station.id", station->id);
    assert_null(strstr(me->body, sql("SELECT encode(token_hash, 'hex') FROM devices"
                                     " WHERE id = '%s'",
                                     collector->device_id)));
}

static void a_bad_query_is_refused_by_name(void **state G_GNUC_UNUSED)
{
    const struct member *as = new_station()->manager;
    assert_problem(get(as, "/v1/payments?colour=red"), 422, "FIELD_UNKNOWN");
    assert_problem(get(as, "/v1/payments?method=cheque"), 422, "FIELD_NOT_A_CHOICE");
    assert_problem(get(as, "/v1/payments?from=yesterday"), 422, "FIELD_NOT_A_TIME");
    assert_problem(get(as, "/v1/payments?cursor=nonsense"), 422, "CURSOR_INVALID");
    assert_problem(get(as, "/v1/subscribers/%s/ledger", new_key()), 404, "SUBSCRIBER_NOT_FOUND");
    assert_problem(get(as, "/v1/subscribers/%s/statement", new_key()), 404, "SUBSCRIBER_NOT_FOUND");
}

STORIES(STORY(a_read_repeats_its_write_in_any_currency),
        STORY(an_invoices_state_follows_the_ledger),
        STORY(payments_page_by_date_through_ties_and_filters),
        STORY(subscribers_meters_tariffs_and_invoices_filter),
        STORY(adjustments_and_periods_page_newest_first),
        STORY(the_review_queue_shows_open_items_with_their_requests),
        STORY(a_collector_sees_only_their_own_devices_and_handovers),
        STORY(a_bad_query_is_refused_by_name))
