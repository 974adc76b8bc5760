/* What PostgreSQL refuses whoever asks, what each role may touch, and the wall between stations. */
#include "support/harness.h"

static const char denied[] = "42501";
static const char *const roles[] = {"ingress", "worker", "sms", "webhook"};

struct books {
    const struct station *station;
    const char *subscriber;
    const char *meter;
    const char *invoice;
    const char *payment;
};

/* An invoice of 1,000, and 400 paid. */
static struct books given_books(void)
{
    struct books books = {.station = new_station()};
    given_tariff(books.station, 100);
    books.subscriber = given_subscriber(books.station, 0);
    books.meter = given_meter(books.station, books.subscriber);
    books.invoice = given_invoice(books.station, books.meter, 10);
    books.payment = assert_applied(ask(cash_from(books.station, books.subscriber, 400)))->key;
    return books;
}

/* Rolled back, so that a broken guard does not spoil the stack for the other tests. */
static void assert_fails(PGconn *session, const char *expected, const char *statement)
{
    sql_in(session, "BEGIN");
    const char *outcome = sql_state(session, "%s", statement);
    sql_in(session, "ROLLBACK");
    assert_that(g_str_equal(outcome, expected), "%s\nas %s gave %s, not %s", statement,
                PQuser(session), outcome, expected);
}

static void assert_append_only(PGconn *session)
{
    const char *tables[] = {"ledger", "receipts", "events"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        assert_fails(session, denied, text("UPDATE %s SET station = station", tables[i]));
        assert_fails(session, denied, text("DELETE FROM %s", tables[i]));
        assert_fails(session, denied, text("TRUNCATE %s", tables[i]));
    }
}

static void nobody_can_update_delete_or_truncate_the_ledger(void **state G_GNUC_UNUSED)
{
    struct books books = given_books();

    assert_append_only(session_as("owner"));
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        PGconn *session = session_as(roles[i]);
        assert_append_only(session);
        assert_string_equal(
            sql_in(session, "SELECT has_table_privilege('ledger', 'UPDATE, DELETE, TRUNCATE')"),
            "f");
        assert_fails(session, denied, "ALTER TABLE ledger DISABLE TRIGGER append_only");
        assert_fails(session, denied, "SET session_replication_role = replica");
        assert_fails(session, denied, "CREATE TABLE scratch ()");
    }
    assert_int_equal(rows_in(books.station, "ledger"), 2);
}

static const char *tables_where(const char *role, const char *privileges)
{
    return sql_in(session_as(role),
                  "SELECT coalesce(string_agg(relname, ' ' ORDER BY relname), '') FROM pg_class"
                  " WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v')"
                  " AND (has_any_column_privilege(oid, '%s') OR has_table_privilege(oid, 'DELETE, "
                  "TRUNCATE'))",
                  privileges);
}

static void each_role_has_only_what_it_needs(void **state G_GNUC_UNUSED)
{
    assert_string_equal(tables_where("ingress", "INSERT, UPDATE"), "");
    assert_string_equal(tables_where("sms", "INSERT, UPDATE"),
                        "bad_phones relay_cursors sms_states");
    assert_string_equal(
        tables_where("sms", "SELECT"),
        "bad_phones events invoices message_settings recovery relay_cursors schema_migrations sms"
        " sms_preferences sms_states sms_templates stations subscribers");
    assert_string_equal(tables_where("webhook", "INSERT, UPDATE"),
                        "relay_cursors webhook_attempts webhook_cursors webhook_retries");
    assert_string_equal(tables_where("webhook", "SELECT"),
                        "adjustments events invoices payments relay_cursors schema_migrations"
                        " stations webhook_attempts webhook_cursors webhook_retries webhooks");
    assert_fails(session_as("webhook"), denied, "SET ROLE sanad_worker");

    PGconn *worker = session_as("worker");
    assert_fails(worker, denied, "UPDATE payments SET amount = 1");
    assert_fails(worker, denied, "UPDATE invoices SET amount = 1");
    assert_fails(worker, denied, "UPDATE stations SET currency = 'USD'");
    assert_fails(worker, denied, "UPDATE devices SET token_hash = ''");
    assert_fails(worker, denied, "DELETE FROM subscribers");
    assert_fails(session_as("sms"), denied, "SELECT authenticate('{}')");

    assert_sql("sanad-billing|sanad_worker\nsanad-payment|sanad_worker\nsanad-sms|sanad_sms\nsanad-"
               "webhook|sanad_webhook",
               "SELECT DISTINCT application_name, usename FROM pg_stat_activity"
               " WHERE application_name ~ '^sanad-' AND usename <> 'sanad_ingress' ORDER BY 1");
}

static void the_ingress_role_sees_only_the_station_it_names(void **state G_GNUC_UNUSED)
{
    int ours = given_books().station->number;
    given_books();
    PGconn *ingress = session_as("ingress");
    char **tables =
        lines_of(sql("SELECT attrelid::regclass FROM pg_attribute JOIN pg_class ON oid = attrelid"
                     " WHERE attname = 'station' AND relkind IN ('r', 'v')"
                     " AND has_table_privilege('sanad_ingress', oid, 'SELECT')"));
    assert_true(g_strv_contains((const char *const *)tables, "ledger"));

    for (char **table = tables; *table != NULL; table++) {
        const char *unnamed = sql_in(ingress, "SELECT count(*) FROM %s", *table);
        assert_that(g_str_equal(unnamed, "0"), "with no station named, %s shows %s rows", *table,
                    unnamed);
        const char *named =
            sql_in(ingress, "SET LOCAL sanad.station = %d; SELECT count(*) FROM %s", ours, *table);
        assert_sql(named, "SELECT count(*) FROM %s WHERE station = %d", *table, ours);
    }
}

static void a_station_cannot_read_anothers_data(void **state G_GNUC_UNUSED)
{
    struct books theirs = given_books();
    const struct member *outsider = new_station()->manager;

    assert_problem(get(outsider, "/v1/subscribers/%s", theirs.subscriber), 404,
                   "SUBSCRIBER_NOT_FOUND");
    assert_problem(get(outsider, "/v1/subscribers/%s/ledger", theirs.subscriber), 404,
                   "SUBSCRIBER_NOT_FOUND");
    assert_problem(get(outsider, "/v1/invoices/%s", theirs.invoice), 404, "INVOICE_NOT_FOUND");
    assert_problem(get(outsider, "/v1/payments/%s", theirs.payment), 404, "PAYMENT_NOT_FOUND");
    assert_field(get(outsider, "/v1/operations/%s", theirs.payment), "state", "pending");
    assert_field(get(outsider, "/v1/subscribers"), "items", "[]");
    assert_field(get(outsider, "/v1/reports/summary"), "outstanding", "0.00");
}

static void a_station_cannot_touch_anothers_data(void **state G_GNUC_UNUSED)
{
    struct books theirs = given_books();
    struct books ours = given_books();
    const struct member *manager = ours.station->manager;
    int64_t events = rows_in(theirs.station, "events");

    assert_problem(ask(cash_from(ours.station, theirs.subscriber, 1)), 404, "SUBSCRIBER_NOT_FOUND");
    assert_problem(ask(cash_on_invoice(ours.station, ours.subscriber, theirs.invoice, 1)), 404,
                   "INVOICE_NOT_FOUND");
    assert_problem(ask(reading_of(ours.station, theirs.meter, 20)), 404, "METER_NOT_FOUND");
    assert_problem(post(manager, "/v1/meters",
                        "{'subscriber_id':'%s','serial':'M','initial_reading':0}",
                        theirs.subscriber),
                   404, "SUBSCRIBER_NOT_FOUND");
    assert_problem(post(manager, text("/v1/invoices/%s/void", theirs.invoice), "{'reason':'r'}"),
                   404, "INVOICE_NOT_FOUND");
    assert_problem(post(manager, text("/v1/payments/%s/reverse", theirs.payment), "{'reason':'r'}"),
                   404, "PAYMENT_NOT_FOUND");
    assert_problem(
        post(manager, text("/v1/devices/%s/revoke", theirs.station->collector->device_id), "{}"),
        404, "DEVICE_NOT_FOUND");

    assert_int_equal(rows_in(theirs.station, "events"), events);
    assert_balance(theirs.station, theirs.subscriber, "600.00");
}

STORIES(STORY(nobody_can_update_delete_or_truncate_the_ledger),
        STORY(each_role_has_only_what_it_needs),
        STORY(the_ingress_role_sees_only_the_station_it_names),
        STORY(a_station_cannot_read_anothers_data), STORY(a_station_cannot_touch_anothers_data))
