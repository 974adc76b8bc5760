/* Prints figures for docs/providers.md. Run as `integration_providers measure`; never by ctest. */
#include "sale.h"

#include <stdio.h>

static double seconds_since(int64_t start)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static void ask_in_uploads(const struct member *as, const struct request *requests, size_t count)
{
    for (size_t i = 0; i < count; i += 500)
        assert_status(ask(upload_of(as, requests + i, MIN(count - i, 500))), 200);
}

/* All of them fall due at once: the dialler is kept from leasing until they are recorded. */
static void measure_payments(const struct shop *shop, enum fake fake, size_t count, int concurrency)
{
    const struct station *station = shop->station;
    change_account(shop, fake, text(",'concurrency':%d", concurrency));
    struct request *subscribers = keep_new(struct request, count);
    struct request *payments = keep_new(struct request, count);
    struct payer **payers = keep_new(struct payer *, count);
    for (size_t i = 0; i < count; i++) {
        subscribers[i] =
            prepare(station->manager, "/v1/subscribers", "{'name':'Ali','opening_balance':1000}");
        payers[i] = new_payer();
        payments[i] = request_for(
            &(struct sale){shop, station, fake, payers[i], .subscriber = subscribers[i].key}, "");
    }
    ask_in_uploads(station->manager, subscribers, count);
    PGconn *leases = hold("SELECT pg_advisory_xact_lock(1396788804, -1)");
    ask_in_uploads(station->collector, payments, count);

    int64_t start = g_get_monotonic_time();
    let_go(leases);
    for (size_t i = 0; i < count; i++)
        eventually(payers[i]->charges[fake] == 1);
    eventually(!has_calls_to_come(station));
    printf("%-8s %5zu due, concurrency %2d: %4.0f payments/s\n", provider_names[fake], count,
           concurrency, (double)count / seconds_since(start));
}

static void payments_a_second(void **state G_GNUC_UNUSED)
{
    const struct shop *shop = new_shop(",'deadline_seconds':3600");
    measure_payments(shop, STRIPE, 200, 8);
    measure_payments(shop, STRIPE, 1000, 8);
    measure_payments(shop, STRIPE, 500, 64);
    measure_payments(shop, STRIPE, 4000, 64);
    measure_payments(shop, MOMO, 1000, 64);
}

static void time_request(const char *what, size_t lines, struct request request, int status)
{
    int64_t start = g_get_monotonic_time();
    assert_status(ask(request), status);
    printf("%5zu lines, %-24s %5.0f ms\n", lines, what, seconds_since(start) * 1000);
}

/* A tenth of the lines are missing in the books, and a tenth of the transfers in the statement. Row
 * numbers are short so that 20,000 lines fit in a JSON body. */
static void measure_statement(size_t count)
{
    const struct station *station = new_station();
    const char *subscriber = given_subscriber(station, 0);
    struct request *transfers = keep_new(struct request, count);
    g_autoptr(GString) lines = g_string_new("");
    for (size_t i = 0; i < count; i++) {
        transfers[i] = prepare(station->collector, "/v1/payments",
                               "{'subscriber_id':'%s','amount':1,'method':'transfer','provider':"
                               "'mtn_momo','provider_reference':'%zu','allow_credit':true}",
                               subscriber, i);
        g_string_append_printf(lines, "%s{'row':%zu,'provider_reference':'%zu','amount':1}",
                               i > 0 ? "," : "", i % 9 + 1, i + count / 10);
    }
    ask_in_uploads(station->collector, transfers, count);

    struct request first = statement_of(station, "mtn_momo", lines->str);
    const char *path = text("/v1/statements/%s", first.key);
    time_request("stored", count, first, 201);
    time_request("sent again", count, with_key(first, new_key()), 201);
    time_request("summary", count, (struct request){station->manager, .path = path}, 200);
    time_request("a page of differences", count,
                 (struct request){station->manager,
                                  .path = text("%s/lines?result=differences&limit=1000", path)},
                 200);
}

static void a_long_statement(void **state G_GNUC_UNUSED)
{
    measure_statement(2000);
    measure_statement(20000);
}

int run_measurements(void)
{
    const struct CMUnitTest measurements[] = {STORY(payments_a_second), STORY(a_long_statement)};
    return cmocka_run_group_tests(measurements, NULL, NULL);
}
