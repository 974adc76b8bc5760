/* The promise: a retry never charges twice, and a refusal never loops. */
#include "support/harness.h"

enum {
    RESENDS = 105
};

static struct request transfer_from(const struct station *station, const char *subscriber,
                                    const char *provider)
{
    return prepare(station->collector, "/v1/payments",
                   "{'subscriber_id':'%s','amount':400,'method':'transfer','provider':'%s','"
                   "provider_reference':'778899'}",
                   subscriber, provider);
}

static void assert_one_outcome(const struct answer *answers, size_t count)
{
    size_t first_hand = 0;
    for (size_t i = 0; i < count; i++) {
        assert_status(&answers[i], answers[0].status);
        assert_string_equal(answers[i].body, answers[0].body);
        first_hand += !is_replay(&answers[i]);
    }
    assert_in_range(first_hand, 0, 1);
}

static void a_live_reference_is_refused_alike_105_times(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    assert_applied(ask(transfer_from(station, ali, "kuraimi")));
    int64_t entries = rows_in(station, "ledger");

    const struct answer *answers =
        ask_all(copies_of(transfer_from(station, ali, "kuraimi"), RESENDS), RESENDS, 2);

    assert_problem(&answers[0], 409, "PAYMENT_REFERENCE_DUPLICATE");
    assert_one_outcome(answers, RESENDS);
    assert_balance(station, ali, "600.00");
    assert_int_equal(rows_in(station, "ledger"), entries);
    assert_int_equal(rows_in(station, "refusals"), 1);

    assert_field(assert_applied(ask(transfer_from(station, ali, "jawali"))), "balance", "200.00");
    assert_books_sound(station);
}

static void a_voucher_sent_105_times_at_once_is_one_payment(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 100000);
    struct request voucher = cash_from(station, ali, 400);

    const struct answer *answers = ask_all(copies_of(voucher, RESENDS), RESENDS, RESENDS);

    assert_field(assert_applied(&answers[0]), "id", voucher.key);
    assert_one_outcome(answers, RESENDS);
    assert_int_equal(rows_in(station, "payments"), 1);
    assert_sql("1", "SELECT count(*) FROM ledger WHERE station = %d AND kind = 'payment'",
               station->number);
    assert_sql("1", "SELECT count(*) FROM sms WHERE source_id = '%s'", voucher.key);
    assert_balance(station, ali, "99600.00");
    assert_books_sound(station);
}

enum {
    IMPOSTORS = 3
};

/* The voucher's key with another amount, on another route, and from another member. */
static const struct request *impostors_of(struct request voucher, const struct station *station,
                                          const char *subscriber)
{
    struct request *impostors = keep_new(struct request, IMPOSTORS);
    impostors[0] = with_key(cash_from(station, subscriber, 401), voucher.key);
    impostors[1] =
        with_key(prepare(station->collector, text("/v1/payments/%s/reverse", voucher.key),
                         "{'reason':'typo'}"),
                 voucher.key);
    impostors[2] = voucher;
    impostors[2].as = new_member(station, "collector");
    return impostors;
}

static void assert_key_reused(const struct answer *answer)
{
    assert_problem(answer, 409, "IDEMPOTENCY_KEY_REUSED");
    assert_field(answer, "balance", NULL);
    assert_field(answer, "amount", NULL);
    assert_false(is_replay(answer));
}

static void a_key_serves_one_request_only(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request voucher = cash_from(station, ali, 400);
    const struct request *impostors = impostors_of(voucher, station, ali);
    const struct answer *first = assert_applied(ask(voucher));
    int64_t events = rows_in(station, "events");

    for (size_t i = 0; i < IMPOSTORS; i++)
        assert_key_reused(ask(impostors[i]));
    struct request on_the_other_topic =
        prepare(station->collector, "/v1/subscribers", "{'name':'Huda'}");
    assert_key_reused(ask(with_key(on_the_other_topic, voucher.key)));

    assert_int_equal(rows_in(station, "events"), events);
    assert_int_equal(rows_in(station, "refusals"), 0);
    assert_replay_of(ask(voucher), first);
}

static void a_key_serves_one_request_within_a_batch(void **state G_GNUC_UNUSED)
{
    needs_apache_kafka(); /* which hands over all that is queued in one fetch */
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request voucher = cash_from(station, ali, 400);
    const struct request *impostors = impostors_of(voucher, station, ali);
    struct request witness = cash_from(station, ali, 1);
    const struct bookmark *queued = bookmark(commands_topic("payment"));

    stop("payment");
    enqueue(voucher);
    struct flight *flights[IMPOSTORS];
    for (size_t i = 0; i < IMPOSTORS; i++) {
        flights[i] = launch(with_header(impostors[i], "Prefer: wait=30"));
        await_records(queued, station->id, 2 + i);
    }
    enqueue(witness);
    start("payment");

    for (size_t i = 0; i < IMPOSTORS; i++)
        assert_key_reused(land(flights[i]));
    assert_string_equal(await_outcome(station, witness.key), "201|");
    /* One transaction wrote the first and the last, so it held those between them too. */
    assert_sql("2|1",
               "SELECT count(*), count(DISTINCT xmin::text) FROM payments WHERE station = %d",
               station->number);
    assert_balance(station, ali, "599.00");
}

struct debt {
    const struct station *station;
    const char *subscriber;
    const char *older; /* of 1,000 */
    const char *newer; /* of 500, with that 1,000 as arrears */
};

static struct debt given_two_invoices(int meters)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    const char *ali = given_subscriber(station, 0);
    const char *meter = given_meter(station, ali);
    const char *older = given_invoice(station, meter, 10);
    const struct answer *newer =
        ask(meters == 1 ? reading_of(station, meter, 15)
                        : reading_of(station, given_meter(station, ali), 5));
    assert_field(newer, "amount", "500.00");
    assert_field(newer, "arrears", "1000.00");
    assert_field(newer, "total", "1500.00");
    return (struct debt){station, ali, older, newer->key};
}

static struct request paying(struct debt debt, const char *invoice, int amount)
{
    return cash_on_invoice(debt.station, debt.subscriber, invoice, amount);
}

static void assert_collected_1500(struct debt debt)
{
    assert_sql("150000", "SELECT sum(amount) FROM payments WHERE station = %d",
               debt.station->number);
    assert_balance(debt.station, debt.subscriber, "0.00");
    assert_field(get(debt.station->manager, "/v1/invoices/%s", debt.older), "status", "paid");
    assert_field(get(debt.station->manager, "/v1/invoices/%s", debt.newer), "status", "paid");
    assert_books_sound(debt.station);
}

static void arrears_are_collected_once(void **state G_GNUC_UNUSED)
{
    for (int meters = 1; meters <= 2; meters++) {
        struct debt debt = given_two_invoices(meters);

        assert_problem(ask(paying(debt, debt.older, 1000)), 409, "INVOICE_CARRIED_FORWARD");
        assert_problem(ask(paying(debt, debt.newer, 1501)), 409, "PAYMENT_EXCEEDS_REMAINING");
        assert_applied(ask(paying(debt, debt.newer, 1000)));
        assert_applied(ask(paying(debt, debt.newer, 500)));
        assert_problem(ask(paying(debt, debt.newer, 1)), 409, "PAYMENT_EXCEEDS_REMAINING");
        assert_problem(ask(cash_from(debt.station, debt.subscriber, 1)), 409,
                       "PAYMENT_EXCEEDS_BALANCE");

        assert_collected_1500(debt);
    }
}

static void racing_payments_collect_arrears_once(void **state G_GNUC_UNUSED)
{
    enum {
        RACERS = 60
    };
    for (int meters = 1; meters <= 2; meters++) {
        struct debt debt = given_two_invoices(meters);
        struct request racers[RACERS];
        for (size_t i = 0; i < RACERS; i += 3) {
            racers[i] = paying(debt, debt.older, 100);
            racers[i + 1] = paying(debt, debt.newer, 100);
            racers[i + 2] = cash_from(debt.station, debt.subscriber, 100);
        }

        const struct answer *answers = ask_all(racers, RACERS, RACERS);

        assert_int_equal(count_status(answers, RACERS, 201), 15);
        assert_int_equal(count_status(answers, RACERS, 409), RACERS - 15);
        assert_collected_1500(debt);
    }
}

/* A digest of each table, with the transaction that wrote each row. What the relays and the
 * senders keep moves by itself. */
static const char *every_row(void)
{
    return sql("%s",
               sql("SELECT string_agg(format('SELECT %%1$L, count(*), "
                   "sum(hashtextextended(xmin::text || t::text, 0))"
                   " FROM %%1$I t', tablename), ' UNION ALL ') || ' ORDER BY 1'"
                   " FROM pg_tables WHERE schemaname = 'public' "
                   " AND tablename !~ '^(relay_cursors|sms_states|bad_phones|gateway_|webhook_)'"));
}

static void a_refusal_outlasts_a_rewind_which_changes_no_row(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 100);
    const char *ali = given_subscriber(station, 1000);
    assert_applied(ask(cash_from(station, ali, 100)));
    struct request overpayment = cash_from(station, ali, 1500);
    const struct answer *refusal = assert_problem(ask(overpayment), 409, "PAYMENT_EXCEEDS_BALANCE");
    given_invoice(station, given_meter(station, ali), 50);
    assert_replay_of(ask(overpayment), refusal);
    const char *before = every_row();

    stop("billing");
    stop("payment");
    rewind_to_zero("billing");
    rewind_to_zero("payment");
    assert_true(lag_of("billing") >= 4 && lag_of("payment") >= 2);
    start("billing");
    start("payment");
    eventually(lag_of("billing") == 0 && lag_of("payment") == 0);

    assert_replay_of(ask(sent_to(overpayment, start_extra("ingress", "")->url)), refusal);
    assert_string_equal(every_row(), before);
    assert_balance(station, ali, "5900.00");
}

STORIES(STORY(a_live_reference_is_refused_alike_105_times),
        STORY(a_voucher_sent_105_times_at_once_is_one_payment),
        STORY(a_key_serves_one_request_only), STORY(a_key_serves_one_request_within_a_batch),
        STORY(arrears_are_collected_once), STORY(racing_payments_collect_arrears_once),
        STORY(a_refusal_outlasts_a_rewind_which_changes_no_row))
