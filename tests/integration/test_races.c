/* Commands that meet: a close and the payments that it would shut out, and two undoings of one
 * thing. */
#include "support/actions.h"
#include "support/harness.h"

enum {
    SUBSCRIBERS = 10,
    VOUCHERS = 300,
    RIVALS = 16,
    LARGE_STATION = 100000,
};

#define BOUNDARY "2025-03-31T21:00:00Z"

static struct request close_of_march(const struct station *station)
{
    return prepare(station->manager, "/v1/periods/close", "{'until':'" BOUNDARY "'}");
}

static struct request voucher_of_march(const struct station *station, const char *subscriber)
{
    return prepare(station->collector, "/v1/payments",
                   "{'subscriber_id':'%s','amount':1,'method':'cash','received_at':'2025-03-30'}",
                   subscriber);
}

static const char *opened_in_march(const struct station *station)
{
    return id_made_by(post(station->manager, "/v1/subscribers",
                           "{'name':'Ali','opening_balance':1000,'occurred_at':'2025-03-01'}"));
}

static void assert_march_sums_to_zero(const struct station *station)
{
    assert_sql("",
               "SELECT subscriber_id FROM ledger WHERE station = %d AND effective_at < '" BOUNDARY
               "' AND subscriber_id IS NOT NULL GROUP BY 1"
               " HAVING sum(CASE debit WHEN 'receivable' THEN amount ELSE -amount END) <> 0",
               station->number);
}

/* Until `let_go`, a close of the station stops with its entries written and not committed. */
static PGconn *hold_close(const struct station *station)
{
    sql_afterwards("DROP FUNCTION pause_close CASCADE");
    sql("CREATE FUNCTION pause_close() RETURNS trigger LANGUAGE plpgsql AS"
        " 'BEGIN PERFORM pg_advisory_xact_lock(0, NEW.station); RETURN NEW; END';"
        "CREATE TRIGGER pause_close BEFORE UPDATE OF closed_until ON stations FOR EACH ROW"
        " WHEN (OLD.closed_until IS DISTINCT FROM NEW.closed_until) EXECUTE FUNCTION "
        "pause_close()");
    return hold("SELECT pg_advisory_xact_lock(0, %d)", station->number);
}

static void a_close_amid_back_dated_payments_leaves_zero_and_loses_none(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *subscribers[SUBSCRIBERS];
    for (size_t i = 0; i < SUBSCRIBERS; i++)
        subscribers[i] = opened_in_march(station);
    struct request *requests = keep_new(struct request, VOUCHERS + 1);
    for (size_t i = 0; i <= VOUCHERS; i++)
        requests[i] = i == VOUCHERS / 3 ? close_of_march(station)
                                        : voucher_of_march(station, subscribers[i % SUBSCRIBERS]);

    assert_int_equal(count_status(ask_all(requests, VOUCHERS + 1, 16), VOUCHERS + 1, 201),
                     VOUCHERS + 1);

    assert_march_sums_to_zero(station);
    assert_sql(text("%d|%d|t", VOUCHERS, VOUCHERS),
               "SELECT count(*), count(DISTINCT document_id), bool_and(effective_at = CASE WHEN "
               "number < (SELECT min(number) FROM ledger"
               " WHERE station = %d AND kind = 'closing') THEN occurred_at ELSE '" BOUNDARY
               "' END) FROM ledger WHERE station = %d AND kind = 'payment'",
               station->number, station->number);
    assert_books_sound(station);
}

static void
a_payment_being_written_is_inside_the_close_that_waits_for_it(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = opened_in_march(station);
    struct request voucher = voucher_of_march(station, ali);
    struct request close = close_of_march(station);
    PGconn *holder = hold_payment_writes(station);
    enqueue(voucher);
    await_blocked("sanad-payment", holder);
    enqueue(close);

    let_go(holder);

    assert_string_equal(await_outcome(station, voucher.key), "201|");
    assert_string_equal(await_outcome(station, close.key), "201|");
    assert_march_sums_to_zero(station);
    assert_books_sound(station);
}

static void a_payment_that_waits_for_a_close_lands_in_the_open_period(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct request voucher = voucher_of_march(station, opened_in_march(station));
    PGconn *holder = hold_close(station);
    enqueue(close_of_march(station));
    await_blocked("sanad-billing", holder);
    enqueue(voucher);

    let_go(holder);

    assert_string_equal(await_outcome(station, voucher.key), "201|");
    assert_shows(get(station->manager, "/v1/payments/%s", voucher.key), "effective_at=" BOUNDARY);
    assert_march_sums_to_zero(station);
}

static void the_database_itself_keeps_a_period_closed(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    assert_applied(ask(close_of_march(station)));
    const char *insert = text("BEGIN; INSERT INTO ledger (station, number, kind, debit, credit, "
                              "amount, document_id, occurred_at, effective_at)"
                              " SELECT %d, 1, 'handover', 'till', 'cash', 1, gen_random_uuid(), "
                              "'2025-03-01', timestamptz '" BOUNDARY "'",
                              station->number);

    for (const char *const *role = (const char *[]){"worker", "owner", NULL}; *role != NULL;
         role++) {
        assert_string_equal(sql_state(session_as(*role), "%s - interval '1 microsecond'", insert),
                            "23514");
        assert_string_equal(sql_state(session_as(*role), "%s; ROLLBACK", insert), "00000");
        assert_string_equal(sql_state(session_as(*role),
                                      "UPDATE stations SET closed_until = NULL WHERE station = %d",
                                      station->number),
                            "42501");
    }
}

/* Copies the station's one subscriber, with the receipt, entry and event that verify expects. */
static void multiply_subscriber(const struct station *station, int copies)
{
    PGconn *session = session_as("owner");
    sql_in(session, "%s", file_text(SANAD_SOURCE_DIR "/tests/integration/multiply_subscriber.sql"));
    sql_in(session, "CALL pg_temp.multiply_subscriber(%d, %d)", station->number, copies);
}

static void closing_100000_subscribers_holds_up_no_other_station(void **state G_GNUC_UNUSED)
{
    const struct station *large = new_station();
    const struct station *other = new_station();
    opened_in_march(large);
    multiply_subscriber(large, LARGE_STATION - 1);
    given_tariff(other, 10);
    struct request close = close_of_march(large);
    PGconn *holder = hold_close(large);
    int64_t sent_us = g_get_monotonic_time();
    enqueue(close);
    await_blocked("sanad-billing", holder);
    int64_t written_us = g_get_monotonic_time();

    const char *ali = given_subscriber(other, 0);
    given_invoice(other, given_meter(other, ali), 5);
    assert_shows(take_cash(other, ali, 50, NULL), "balance=0.00");
    assert_false(has_receipt(large, close.key));

    let_go(holder);
    assert_string_equal(await_outcome(large, close.key), "201|");
    print_message("The closing entries took %.1f s.\n", (double)(written_us - sent_us) / 1e6);
    assert_int_equal(rows_in(large, "ledger"), 3 * LARGE_STATION);
    assert_march_sums_to_zero(large);
    assert_books_sound(large);
}

/* Sends the two requests in turn, under keys of their own. They queue behind the station's lock and
 * are let go together; exactly one must be applied. */
static void race(const struct station *station, struct request first, struct request second,
                 const char *losers_code)
{
    const char *keys[RIVALS];
    PGconn *holder = hold_station(station);
    for (size_t i = 0; i < RIVALS; i++) {
        keys[i] = new_key();
        enqueue(with_key(i % 2 == 0 ? first : second, keys[i]));
    }
    let_go(holder);

    int applied = 0;
    for (size_t i = 0; i < RIVALS; i++) {
        const char *outcome = await_outcome(station, keys[i]);
        if (g_str_equal(outcome, "201|"))
            applied++;
        else
            assert_string_equal(outcome, text("409|%s", losers_code));
    }
    assert_int_equal(applied, 1);
    assert_books_sound(station);
}

/* The same request from two managers. */
static void race_managers(const struct station *station, const char *path, const char *body,
                          const char *losers_code)
{
    race(station, prepare(station->manager, path, "%s", body),
         prepare(new_member(station, "manager"), path, "%s", body), losers_code);
}

static void racing_reversals_move_money_once(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *payment = id_made_by(take_cash(station, ali, 400, NULL));
    const char *discount = id_made_by(adjust_account(station, ali, "discount", 50));

    race_managers(station, text("/v1/payments/%s/reverse", payment), "{'reason':'Forged'}",
                  "PAYMENT_ALREADY_REVERSED");
    race_managers(station, text("/v1/adjustments/%s/reverse", discount), "{'reason':'Not agreed'}",
                  "ADJUSTMENT_ALREADY_REVERSED");

    assert_balance(station, ali, "1000.00");
    assert_shows(get(station->collector, "/v1/reports/cash"), "cash_held=0.00");
}

static void racing_voids_and_corrections_credit_an_invoice_once(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    const char *ali = given_subscriber(station, 1000);
    const char *path =
        text("/v1/invoices/%s", given_invoice(station, given_meter(station, ali), 50));

    race(station, prepare(station->manager, text("%s/void", path), "{'reason':'Wrong meter'}"),
         prepare(station->manager, text("%s/correct", path), "{'reading':0,'reason':'Not moved'}"),
         "INVOICE_ALREADY_VOID");

    assert_balance(station, ali, "1000.00");
}

static void racing_resolutions_post_refused_cash_once(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    const char *post_it = "{'decision':'post','reason':'Counted'}";
    const char *first = assert_status(take_cash(station, ali, 1200, NULL), 409)->key;
    const char *second = assert_status(take_cash(station, ali, 3000, NULL), 409)->key;

    race_managers(station, text("/v1/review/%s/resolve", first), post_it,
                  "REVIEW_ALREADY_RESOLVED");
    race(station,
         prepare(station->collector, "/v1/payments",
                 "{'subscriber_id':'%s','amount':3000,'method':'cash','allow_credit':true,'"
                 "replaces':'%s'}",
                 ali, second),
         prepare(station->manager, text("/v1/review/%s/resolve", second), "%s", post_it),
         "REVIEW_ALREADY_RESOLVED");

    assert_balance(station, ali, "-3200.00");
    assert_shows(get(station->collector, "/v1/reports/cash"),
                 "cash_held=4200.00 refused_cash=0.00");
}

STORIES(STORY(a_close_amid_back_dated_payments_leaves_zero_and_loses_none),
        STORY(a_payment_being_written_is_inside_the_close_that_waits_for_it),
        STORY(a_payment_that_waits_for_a_close_lands_in_the_open_period),
        STORY(the_database_itself_keeps_a_period_closed),
        STORY(closing_100000_subscribers_holds_up_no_other_station),
        STORY(racing_reversals_move_money_once),
        STORY(racing_voids_and_corrections_credit_an_invoice_once),
        STORY(racing_resolutions_post_refused_cash_once))
