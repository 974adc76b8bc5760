/* One account's long history costs its worker a few loads, and never its life. */
#include "support/actions.h"
#include "support/harness.h"
#include "support/memory.h"

enum {
    LONG = 1500,
    MOST_IN_UPLOAD = 500,
    FEW_LOADS = 12
};

/* Gives the last upload's answer. */
static const struct answer *upload_all(const struct station *station,
                                       const struct request *requests, size_t count, int status)
{
    const struct answer *upload = NULL;
    for (size_t sent = 0; sent < count; sent += MOST_IN_UPLOAD) {
        size_t size = MIN(count - sent, MOST_IN_UPLOAD);
        upload =
            ask(with_header(upload_of(station->manager, requests + sent, size), "Prefer: wait=60"));
        for (size_t i = 0; i < size; i++)
            assert_status(result_of(upload, i), status);
    }
    return upload;
}

static const struct answer *in_few_loads(const char *worker, struct request request)
{
    double before = metric(worker, "sanad_loads_total");
    const struct answer *answer = ask(with_header(request, "Prefer: wait=60"));
    assert_in_range(metric(worker, "sanad_loads_total") - before, 1, FEW_LOADS);
    return answer;
}

static struct request voiding(const struct station *station, const char *invoice)
{
    return prepare(station->manager, text("/v1/invoices/%s/void", invoice), "{'reason':'Wrong'}");
}

struct customer {
    const struct station *station;
    const char *subscriber, *meter, *invoice;
};

/* With one invoice, of 1,000. */
static struct customer new_customer(void)
{
    struct customer customer = {.station = new_station()};
    given_tariff(customer.station, 100);
    customer.subscriber = given_subscriber(customer.station, 0);
    customer.meter = given_meter(customer.station, customer.subscriber);
    customer.invoice = given_invoice(customer.station, customer.meter, 10);
    return customer;
}

static void a_void_behind_many_invoices_shares_a_batch_cheaply(void **state G_GNUC_UNUSED)
{
    struct customer ali = new_customer();
    const struct station *station = ali.station;
    assert_applied(adjust_account(station, ali.subscriber, "discount", 100));
    struct request *meters = keep_new(struct request, LONG);
    struct request *readings = keep_new(struct request, LONG);
    for (int i = 0; i < LONG; i++) {
        meters[i] =
            prepare(station->manager, "/v1/meters",
                    "{'subscriber_id':'%s','serial':'S%d','initial_reading':0}", ali.subscriber, i);
        readings[i] = reading_of(station, meters[i].key, 1);
    }
    upload_all(station, meters, LONG, 201);
    upload_all(station, readings, LONG, 201);
    struct request batch[MOST_IN_UPLOAD] = {voiding(station, ali.invoice)};
    for (int i = 1; i < MOST_IN_UPLOAD; i++)
        batch[i] = reading_of(station, meters[i].key, 2);
    restart("billing");

    const struct answer *upload =
        in_few_loads("billing", upload_of(station->manager, batch, MOST_IN_UPLOAD));

    assert_problem(result_of(upload, 0), 409, "ADJUSTMENT_WOULD_BECOME_CREDIT");
    assert_field(result_of(upload, MOST_IN_UPLOAD - 1), "balance", "200800.00");
    assert_memory_below("billing", 100);
}

static void a_void_behind_many_replacements(void **state G_GNUC_UNUSED)
{
    struct customer ali = new_customer();
    struct request *swaps = keep_new(struct request, LONG);
    for (int i = 0; i < LONG; i++)
        swaps[i] = prepare(ali.station->manager,
                           text("/v1/meters/%s/replace", i == 0 ? ali.meter : swaps[i - 1].key),
                           "{'final_reading':10,'serial':'R%d','initial_reading':10}", i);
    upload_all(ali.station, swaps, LONG, 201);

    assert_applied(in_few_loads("billing", voiding(ali.station, ali.invoice)));

    assert_field(get(ali.station->manager, "/v1/meters/%s", swaps[LONG - 1].key),
                 "unbilled_consumption", "10");
}

static void a_payment_behind_many_voids_and_fees(void **state G_GNUC_UNUSED)
{
    struct customer ali = new_customer();
    struct request *history = keep_new(struct request, (size_t)3 * LONG);
    for (int i = 0; i < 3 * LONG; i += 3) {
        history[i] = reading_of(ali.station, ali.meter, 20);
        history[i + 1] = voiding(ali.station, history[i].key);
        history[i + 2] = prepare(ali.station->manager, "/v1/adjustments",
                                 "{'subscriber_id':'%s','kind':'fee','amount':1,'reason':'Late'}",
                                 ali.subscriber);
    }
    upload_all(ali.station, history, (size_t)3 * LONG, 201);

    const struct answer *refused =
        in_few_loads("payment", cash_on_invoice(ali.station, ali.subscriber, ali.invoice, 1001));

    assert_field(assert_problem(refused, 409, "PAYMENT_EXCEEDS_REMAINING"), "remaining", "1000.00");
}

static void a_voucher_that_was_refused_many_times_is_posted(void **state G_GNUC_UNUSED)
{
    struct customer ali = new_customer();
    struct request *entries = keep_new(struct request, LONG);
    for (int i = 0; i < LONG; i++)
        entries[i] =
            prepare(ali.station->manager, "/v1/payments",
                    "{'subscriber_id':'%s','amount':5000,'method':'cash'%s}", ali.subscriber,
                    i == 0 ? "" : json(",'replaces':'%s'", entries[0].key));
    upload_all(ali.station, entries, LONG, 409);

    assert_applied(
        in_few_loads("payment", prepare(ali.station->manager,
                                        text("/v1/review/%s/resolve", entries[LONG - 1].key),
                                        "{'decision':'post','reason':'Counted'}")));

    assert_field(get(ali.station->manager, "/v1/review"), "items", "[]");
    assert_balance(ali.station, ali.subscriber, "-4000.00");
}

/* Too many to send, so they are planted. */
static struct customer customer_with_fees(int fees)
{
    struct customer ali = new_customer();
    sql_afterwards("SET LOCAL session_replication_role = replica;"
                   " DELETE FROM adjustments WHERE station = %d;"
                   " UPDATE subscribers SET last_adjustment_id = NULL WHERE station = %d",
                   ali.station->number, ali.station->number);
    sql("INSERT INTO adjustments (station, kind, entry, amount, occurred_at, id, subscriber_id,"
        " member_id, previous_id, reason) SELECT %d, 'fee', 10 + n, 1, now(),"
        " lpad(to_hex(n), 32, '0')::uuid, '%s', '%s', lpad(to_hex(n - 1), 32, '0')::uuid, 'Late'"
        " FROM generate_series(1, %d) n;"
        "UPDATE subscribers SET last_adjustment_id = lpad(to_hex(%d), 32, '0')::uuid WHERE id = "
        "'%s'",
        ali.station->number, ali.subscriber, ali.station->manager->id, fees, fees, ali.subscriber);
    return ali;
}

static void a_void_may_look_through_fifty_thousand_documents(void **state G_GNUC_UNUSED)
{
    struct customer ali = customer_with_fees(50000);

    assert_applied(ask_until_settled(voiding(ali.station, ali.invoice)));
}

static void a_command_that_needs_too_many_rows_goes_to_review(void **state G_GNUC_UNUSED)
{
    struct customer ali = customer_with_fees(300000);
    restart("billing");

    const struct answer *failed = ask_until_settled(voiding(ali.station, ali.invoice));

    assert_problem(failed, 422, "COMMAND_FAILED");
    assert_memory_below("billing", 200);
    assert_applied(resolve_item(ali.station, failed->key, "dismiss"));
    assert_applied(ask(reading_of(ali.station, ali.meter, 20)));
}

static void a_close_that_cannot_be_carried_is_refused_and_halts_nothing(void **state G_GNUC_UNUSED)
{
    const size_t pairs = 9300;
    const struct station *station =
        new_station_with("--currency KWD --timezone Asia/Kuwait --country KW");
    const char *ali = given_subscriber(station, 0);
    struct request *history = keep_new(struct request, 2 * pairs);
    for (size_t i = 0; i < 2 * pairs; i++)
        history[i] = prepare(station->manager, "/v1/adjustments",
                             "{'subscriber_id':'%s','amount':'999999999999','reason':'X',%s}", ali,
                             i % 2 == 0 ? json("'kind':'fee','occurred_at':'2020-01-01'")
                                        : json("'kind':'write_off'"));
    upload_all(station, history, 2 * pairs, 201);

    for (int close = 0; close < 4; close++)
        assert_problem(close_until(station, "2021-01-01"), 422, "AMOUNT_OVERFLOW");

    assert_true(metric("billing", "sanad_halted") == 0);
    given_subscriber(station, 0);
    const struct answer *journal = get(
        station->manager, "/v1/reports/journal?format=hledger&from=2021-01-01&until=2021-01-02");
    assert_contains(assert_status(journal, 200)->body, "  9299999999990700.000 KWD\n");
    const char *const reports[] = {"summary", "trial-balance", "ageing", "cash", "collections"};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        assert_status(get(station->manager, "/v1/reports/%s?until=2021-01-01", reports[i]), 200);
    assert_books_sound(station);
}

STORIES(STORY(a_void_behind_many_invoices_shares_a_batch_cheaply),
        STORY(a_void_behind_many_replacements), STORY(a_payment_behind_many_voids_and_fees),
        STORY(a_voucher_that_was_refused_many_times_is_posted),
        STORY(a_void_may_look_through_fifty_thousand_documents),
        STORY(a_command_that_needs_too_many_rows_goes_to_review),
        STORY(a_close_that_cannot_be_carried_is_refused_and_halts_nothing))
