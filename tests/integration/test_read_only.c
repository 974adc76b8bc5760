/* While PostgreSQL takes no writes, everything can be read, and writes wait. */
#include "api/read_routes.h"
#include "support/harness.h"

struct books {
    const struct station *station;
    const char *payer;
    const struct member *unseen; /* by the ingress */
    struct request paid;
};

static struct books given_books(void)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 1000);
    struct request paid = cash_from(station, ali, 100);
    assert_applied(ask(paid));
    return (struct books){station, ali, new_member(station, "manager"), paid};
}

/* The payer's id stands in every path, so some routes find nothing. */
static void assert_every_route_reads(struct books books)
{
    for (const struct read_route *route = read_routes(); route->path != NULL; route++) {
        g_autoptr(GString) path = g_string_new(route->path);
        bool may_lack = g_string_replace(path, "{id}", books.payer, 1) > 0 &&
                        !g_str_has_prefix(route->path, "/v1/subscribers/");
        const struct answer *answer = get(books.unseen, "%s", path->str);
        assert_status(answer, may_lack && answer->status == 404 ? 404 : 200);
    }
    assert_contains(get(books.unseen, "/v1/changes")->body, books.payer);
    assert_contains(get(books.unseen, "/v1/payments?format=csv")->body, books.paid.key);
    assert_contains(get(books.unseen, "/v1/reports/journal")->body, books.paid.key);
    assert_status(get(books.unseen, "/v1/trace/%s", books.paid.key), 200);
    assert_field(get(books.unseen, "/v1/operations/%s", books.paid.key), "state", "applied");
    assert_status(ask((struct request){books.unseen, "/v1/imports/subscribers?dry_run=true",
                                       .body = "account_number,name\n1,A"}),
                  200);
}

static void assert_the_operator_can_look(struct books books)
{
    const char *station = books.station->id;
    run_ok("sanad verify --station %s", station);
    assert_contains(run_ok("sanad trace %s", books.paid.key), station);
    assert_contains(run_ok("sanad station list"), station);
    assert_contains(run_ok("sanad member list --station %s", station), books.unseen->id);
    assert_contains(run_ok("sanad device list --station %s", station), books.unseen->id);
    run_ok("sanad dead-letters");
    assert_true(fleet_figure("recovery_needed") == 0);

    const char *figures = admin_get(start_extra("monitor", "")->name, "/metrics")->body;
    assert_contains(figures, "sanad_reachable{dependency=\"postgresql\"} 1\n");
    assert_contains(figures, "sanad_recovery_needed 0\n");
}

static void assert_reads_go_on_and_writes_wait(struct books books, GDestroyNotify allow_writes)
{
    struct request voucher = cash_from(books.station, books.payer, 400);
    assert_every_route_reads(books);
    assert_the_operator_can_look(books);
    assert_problem(ask(with_header(voucher, "Prefer: wait=1")), 409, "OPERATION_IN_PROGRESS");
    assert_balance(books.station, books.payer, "900.00");

    allow_writes(NULL);
    assert_string_equal(await_outcome(books.station, voucher.key), "201|");
    assert_balance(books.station, books.payer, "500.00");
}

static void reset_the_default(void *unused G_GNUC_UNUSED)
{
    sql("ALTER SYSTEM RESET default_transaction_read_only");
    sql("SELECT pg_reload_conf()");
    eventually(g_str_equal(sql("SHOW default_transaction_read_only"), "off"));
}

static void a_server_that_is_set_read_only_is_read(void **state G_GNUC_UNUSED)
{
    struct books books = given_books();
    keep("writes", reset_the_default);
    sql("ALTER SYSTEM SET default_transaction_read_only = on");
    sql("SELECT pg_reload_conf()");
    eventually(g_str_equal(sql("SHOW default_transaction_read_only"), "on"));
    restart("ingress");

    assert_reads_go_on_and_writes_wait(books, reset_the_default);
}

static void promote(void *unused G_GNUC_UNUSED)
{
    sql("SELECT pg_promote() WHERE pg_is_in_recovery()");
}

static bool reads_on_a_session_since(struct books books, const char *instant)
{
    assert_status(get(books.unseen, "/v1/me"), 200);
    return sql_finds("SELECT FROM pg_stat_activity WHERE application_name = 'sanad-ingress'"
                     " AND backend_start > '%s' AND query LIKE '%%authenticate%%'",
                     instant);
}

static void a_standby_is_read_until_there_is_a_primary(void **state G_GNUC_UNUSED)
{
    struct books books = given_books();
    stop("postgres");
    run_ok("install --mode 666 /dev/null '%s'", stack_path("postgres/data/standby.signal"));
    keep("writes", promote);
    start("postgres");
    assert_sql("t", "SELECT pg_is_in_recovery()");
    restart("ingress");

    assert_reads_go_on_and_writes_wait(books, promote);
    const char *promoted_at = sql("SELECT now()");
    eventually(reads_on_a_session_since(books, promoted_at));
}

STORIES(STORY(a_server_that_is_set_read_only_is_read),
        STORY(a_standby_is_read_until_there_is_a_primary))
