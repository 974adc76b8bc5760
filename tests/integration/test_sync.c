/* POST /v1/sync: a phone's whole outbox in one request, over two topics. */
#include "support/harness.h"

#define upload(station, operations) \
    ask(upload_of((station)->collector, operations, G_N_ELEMENTS(operations)))

static const struct station *station_at_100_per_kwh(void)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    return station;
}

static void assert_all_applied(const struct answer *answer, const struct request *operations,
                               size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_string_equal(assert_applied(result_of(answer, i))->key, operations[i].key);
    assert_int_equal(json_array_size(json_at(answer->json, "results")), count);
}

static void one_upload_holds_a_new_subscribers_whole_day(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_at_100_per_kwh();
    struct request day[4];
    day[0] = prepare(station->collector, "/v1/subscribers", "{'name':'Huda'}");
    day[1] = prepare(station->collector, "/v1/meters",
                     "{'subscriber_id':'%s','serial':'M-1','initial_reading':0}", day[0].key);
    day[2] = reading_of(station, day[1].key, 10);
    day[3] = cash_on_invoice(station, day[0].key, day[2].key, 700);

    const struct answer *first = upload(station, day);
    const struct answer *again = upload(station, day);

    assert_all_applied(first, day, 4);
    assert_field(result_of(first, 2), "total", "1000.00");
    assert_field(result_of(first, 3), "balance", "300.00");
    for (size_t i = 0; i < 4; i++) {
        assert_false(is_replay(result_of(first, i)));
        assert_replay_of(result_of(again, i), result_of(first, i));
        assert_replay_of(ask(day[i]), result_of(first, i));
    }
    assert_books_sound(station);
}

static void a_subscribers_order_holds_in_both_directions(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_at_100_per_kwh();
    const char *ali = given_subscriber(station, 0);
    const char *meter = given_meter(station, ali);
    const char *old_invoice = given_invoice(station, meter, 10);
    const struct request visits[] = {
        cash_on_invoice(station, ali, old_invoice, 400), /* carried forward, if overtaken */
        reading_of(station, meter, 15),
        cash_from(station, ali, 1100), /* too much, if it overtakes */
        cash_from(station, ali, 200),  /* too much, unless overtaken */
        reading_of(station, meter, 18),
        cash_from(station, ali, 300),
    };

    const struct answer *answer = upload(station, visits);

    assert_field(assert_applied(result_of(answer, 0)), "balance", "600.00");
    assert_field(assert_applied(result_of(answer, 1)), "arrears", "600.00");
    assert_field(assert_applied(result_of(answer, 2)), "balance", "0.00");
    assert_problem(result_of(answer, 3), 409, "PAYMENT_EXCEEDS_BALANCE");
    assert_field(assert_applied(result_of(answer, 4)), "total", "300.00");
    assert_field(assert_applied(result_of(answer, 5)), "balance", "0.00");
}

static void a_bad_item_blocks_no_other(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const struct request items[] = {
        cash_from(station, ali, 100),
        cash_from(station, ali, -5),
        with_key(cash_from(station, ali, 100), "not-a-key"),
        prepare(station->collector, "/v1/nowhere", "{}"),
        prepare(station->collector, "/v1/sync", "{'operations':[]}"),
        prepare(station->collector, "/v1/subscribers", "{'name':'a\\u0000b'}"),
        prepare(station->collector, "/v1/tariffs", "{'price_per_kwh':1}"),
        cash_from(station, ali, 5000),
        cash_from(station, ali, 200),
    };

    const struct answer *answer = upload(station, items);

    assert_applied(result_of(answer, 0));
    assert_contains(field(assert_status(result_of(answer, 1), 422), "detail"), "amount");
    assert_problem(result_of(answer, 2), 400, "IDEMPOTENCY_KEY_INVALID");
    assert_problem(result_of(answer, 3), 404, "ROUTE_NOT_FOUND");
    assert_problem(result_of(answer, 4), 404, "ROUTE_NOT_FOUND");
    assert_problem(result_of(answer, 5), 422, "FIELD_CONTROL_CHARACTER");
    assert_problem(result_of(answer, 6), 403, "FORBIDDEN");
    assert_problem(result_of(answer, 7), 409, "PAYMENT_EXCEEDS_BALANCE");
    assert_field(assert_applied(result_of(answer, 8)), "balance", "700.00");
    assert_false(has_receipt(station, items[1].key));
}

#define ITEM "{'key':'%s','path':'/v1/subscribers','body':%s}"

static void an_item_that_is_not_json_blocks_no_other(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *broken[][2] = {
        {"{'name':'cut \\ud83d'}", "JSON_MALFORMED"},
        {"{'name':'\xff]}'}", "JSON_INVALID_UTF8"},
        {"{'name':'A\\'','name':'B'}", "JSON_DUPLICATE_KEY"},
        {"{'name':'A','opening_balance':1e999}", "JSON_MALFORMED"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(broken); i++) {
        const char *key = new_key();
        const struct answer *answer =
            post(station->collector, "/v1/sync", "{'operations':[" ITEM ", 7, " ITEM ", " ITEM "]}",
                 new_key(), "{'name':'[Huda,'}", key, broken[i][0], new_key(), "{'name':'Ali'}");

        assert_applied(result_of(answer, 0));
        assert_problem(result_of(answer, 2), 400, broken[i][1]);
        assert_field(answer, "results.2.key", key);
        assert_applied(result_of(answer, 3));
    }
    assert_problem(post(station->collector, "/v1/sync", "{'operations':[{'key':'"), 400,
                   "JSON_MALFORMED");
}

static void a_misshapen_item_blocks_no_other(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();

    const struct answer *answer =
        post(station->collector, "/v1/sync",
             "{'operations':[7, {}, {'key':'%s','path':'/v1/subscribers','body':[]},"
             " {'key':'%s','path':'/v1/subscribers','body':{'name':'Huda'}}]}",
             new_key(), new_key());

    for (size_t i = 0; i < 3; i++)
        assert_field(result_of(answer, i), "action", "stop");
    assert_applied(result_of(answer, 3));
    assert_problem(post(station->collector, "/v1/sync", "{}"), 422, "FIELD_MISSING");
    assert_problem(post(station->collector, "/v1/sync", "{'operations':{}}"), 422,
                   "FIELD_WRONG_TYPE");
    assert_field(post(station->collector, "/v1/sync", "{'operations':[]}"), "results", "[]");
}

static void a_repeated_key_is_a_replay_or_a_conflict(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request voucher = cash_from(station, ali, 400);
    const struct request items[] = {
        voucher,
        voucher,
        with_key(cash_from(station, ali, 401), voucher.key),
        with_key(prepare(station->collector, "/v1/subscribers", "{'name':'Huda'}"), voucher.key),
    };

    const struct answer *answer = upload(station, items);

    assert_false(is_replay(assert_applied(result_of(answer, 0))));
    assert_replay_of(result_of(answer, 1), result_of(answer, 0));
    assert_problem(result_of(answer, 2), 409, "IDEMPOTENCY_KEY_REUSED");
    assert_problem(result_of(answer, 3), 409, "IDEMPOTENCY_KEY_REUSED");
    assert_balance(station, ali, "600.00");
}

static void an_upload_holds_500_operations_and_not_501(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request *vouchers = keep_new(struct request, 501);
    for (size_t i = 0; i < 501; i++)
        vouchers[i] = cash_from(station, ali, 1);

    assert_problem(ask(upload_of(station->collector, vouchers, 501)), 413, "TOO_MANY_OPERATIONS");
    assert_int_equal(rows_in(station, "payments"), 0);

    const struct answer *answer = ask(upload_of(station->collector, vouchers, 500));
    assert_all_applied(answer, vouchers, 500);
    for (size_t i = 0; i < 500; i++)
        assert_field(result_of(answer, i), "balance", text("%zu.00", 999 - i));
}

static void what_depends_on_an_unknown_outcome_is_told_to_retry(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_at_100_per_kwh();
    const char *ali = given_subscriber(station, 0);
    const char *huda = given_subscriber(station, 500);
    struct request reading = reading_of(station, given_meter(station, ali), 10);
    const struct request items[] = {reading, cash_on_invoice(station, ali, reading.key, 1000),
                                    cash_from(station, huda, 500)};
    struct request outbox = upload_of(station->collector, items, 3);

    stop("billing");
    const struct answer *first = ask(with_header(outbox, "Prefer: wait=3"));

    assert_problem(result_of(first, 0), 409, "OPERATION_IN_PROGRESS");
    assert_field(result_of(first, 1), "action", "retry");
    assert_applied(result_of(first, 2));
    assert_false(has_receipt(station, items[1].key));

    start("billing");
    assert_all_applied(ask(outbox), items, 3);
    assert_balance(station, ali, "0.00");
    assert_int_equal(rows_in(station, "refusals"), 0);
}

static void a_round_of_50_readings_and_payments_takes_two_waves(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_at_100_per_kwh();
    struct request accounts[100];
    struct request visits[100];
    for (size_t i = 0; i < 100; i += 2) {
        accounts[i] = prepare(station->collector, "/v1/subscribers", "{'name':'House %zu'}", i);
        accounts[i + 1] = prepare(station->collector, "/v1/meters",
                                  "{'subscriber_id':'%s','serial':'M-%zu','initial_reading':0}",
                                  accounts[i].key, i);
        visits[i] = reading_of(station, accounts[i + 1].key, 10);
        visits[i + 1] = cash_on_invoice(station, accounts[i].key, visits[i].key, 1000);
    }
    assert_all_applied(upload(station, accounts), accounts, 100);
    const struct bookmark *billing = bookmark(commands_topic("billing"));
    const struct bookmark *payment = bookmark(commands_topic("payment"));

    assert_all_applied(upload(station, visits), visits, 100);

    assert_int_equal(records_since(billing, station->id).count, 1);
    assert_int_equal(records_since(payment, station->id).count, 1);
    assert_books_sound(station);
}

static void a_station_wide_command_is_a_barrier(void **state G_GNUC_UNUSED)
{
    const struct station *station = station_at_100_per_kwh();
    const char *meter = given_meter(station, given_subscriber(station, 0));
    const struct request items[] = {
        reading_of(station, meter, 10),
        prepare(station->manager, "/v1/handovers", "{'member_id':'%s','amount':50}",
                station->collector->id),
        prepare(station->manager, "/v1/subscribers", "{'name':'Huda'}"),
    };

    assert_all_applied(ask(upload_of(station->manager, items, 3)), items, 3);

    assert_sql("subscriber.added\nhandover.recorded\ninvoice.issued",
               "SELECT type FROM events WHERE station = %d ORDER BY number DESC LIMIT 3",
               station->number);
}

STORIES(STORY(an_item_that_is_not_json_blocks_no_other),
        STORY(one_upload_holds_a_new_subscribers_whole_day),
        STORY(a_subscribers_order_holds_in_both_directions), STORY(a_bad_item_blocks_no_other),
        STORY(a_misshapen_item_blocks_no_other), STORY(a_repeated_key_is_a_replay_or_a_conflict),
        STORY(an_upload_holds_500_operations_and_not_501),
        STORY(what_depends_on_an_unknown_outcome_is_told_to_retry),
        STORY(a_round_of_50_readings_and_payments_takes_two_waves),
        STORY(a_station_wide_command_is_a_barrier))
