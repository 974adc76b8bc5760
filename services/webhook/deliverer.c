#include "webhook/deliverer.h"

#include "base/secrets.h"
#include "messaging/addresses.h"
#include "relay/poller.h"
#include "service/service.h"
#include "webhook.sql.h"
#include "webhook/delivery_batch.h"

#include <sys/resource.h>

/* Endpoints that are failing get at most half of the batches. */
enum {
    MOST_BATCHES = 1024,
    MOST_LEASED_AT_ONCE = 32,
    MOST_TRIES_TO_RECORD = 5
};

struct deliverer {
    struct poller poller;
    struct http_client *http;
    size_t batches_running;
    GPtrArray *ended;  /* batches that the next round will record */
    int failed_rounds; /* in a row */

    /* These belong to the pool's thread while a round runs. */
    GPtrArray *recording, *leased;
    size_t free_slots;
    bool may_lease_failing, is_recorded;
};

static bool is_busy(void *pointer)
{
    return ((const struct deliverer *)pointer)->batches_running > 0;
}

static bool plan_round(void *pointer)
{
    struct deliverer *deliverer = pointer;
    g_ptr_array_extend_and_steal(deliverer->recording, deliverer->ended);
    deliverer->ended = g_ptr_array_new();
    deliverer->free_slots =
        service_is_draining() ? 0
                              : MIN(MOST_BATCHES - deliverer->batches_running, MOST_LEASED_AT_ONCE);
    deliverer->may_lease_failing = deliverer->batches_running < MOST_BATCHES / 2;
    return true;
}

static bool load_deliveries(struct deliverer *deliverer, struct db *db)
{
    GPtrArray *batches = deliverer->leased;
    for (unsigned i = 0; i < batches->len; i++)
        delivery_batch_queue_load(batches->pdata[i], db);
    if (batches->len == 0 || !poller_exchange(&deliverer->poller, db))
        return false;
    for (unsigned i = 0; i < batches->len; i++)
        delivery_batch_take_load(batches->pdata[i], db_result(db, i));
    return true;
}

static bool work_round(void *pointer, struct db *db)
{
    struct deliverer *deliverer = pointer;
    for (unsigned i = 0; i < deliverer->recording->len; i++)
        delivery_batch_queue_record(deliverer->recording->pdata[i], db);
    size_t leased = DB_QUEUE(db, SQL_LEASE_WEBHOOKS, db_int_param((int64_t)deliverer->free_slots),
                             db_int_param(deliverer->may_lease_failing),
                             db_int_param(delivery_batch_lease_time() / SECOND));
    deliverer->is_recorded = poller_exchange(&deliverer->poller, db);
    if (!deliverer->is_recorded)
        return false;
    const PGresult *rows = db_result(db, leased);
    for (int row = 0; row < PQntuples(rows); row++)
        g_ptr_array_add(deliverer->leased, delivery_batch_new(rows, row));
    return load_deliveries(deliverer, db) && deliverer->leased->len == MOST_LEASED_AT_ONCE;
}

static void end_batch(void *pointer, struct delivery_batch *batch, bool more_is_due)
{
    struct deliverer *deliverer = pointer;
    g_ptr_array_add(deliverer->ended, batch);
    if (more_is_due)
        poller_wake(&deliverer->poller);
}

/* If rounds keep failing, the leases run out by themselves and what went unrecorded is delivered
 * again. */
static void start_batches(void *pointer, bool succeeded)
{
    struct deliverer *deliverer = pointer;
    deliverer->failed_rounds = succeeded ? 0 : deliverer->failed_rounds + 1;
    if (deliverer->is_recorded || deliverer->failed_rounds >= MOST_TRIES_TO_RECORD) {
        deliverer->batches_running -= deliverer->recording->len;
        g_ptr_array_set_size(deliverer->recording, 0);
    }
    while (succeeded && deliverer->leased->len > 0) {
        deliverer->batches_running++;
        delivery_batch_start(g_ptr_array_steal_index(deliverer->leased, 0), deliverer->http,
                             end_batch, deliverer);
    }
    g_ptr_array_set_size(deliverer->leased, 0);
}

struct deliverer *deliverer_new(void)
{
    trusted_networks(); /* each exits now if its setting is not valid */
    secrets_available();
    struct rlimit files; /* each call is a descriptor, and the usual soft limit is 1,024 */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    struct deliverer *deliverer = g_new(struct deliverer, 1);
    *deliverer = (struct deliverer){
        .poller = {deliverer, work_round, plan_round, start_batches, .is_busy = is_busy},
        .http = http_client_new(),
        .ended = g_ptr_array_new(),
        .recording = g_ptr_array_new_with_free_func((GDestroyNotify)delivery_batch_free),
        .leased = g_ptr_array_new_with_free_func((GDestroyNotify)delivery_batch_free),
    };
    poller_start(&deliverer->poller);
    return deliverer;
}

void deliverer_free(struct deliverer *deliverer)
{
    poller_stop(&deliverer->poller);
    http_client_free(deliverer->http);
    g_ptr_array_unref(deliverer->ended);
    g_ptr_array_unref(deliverer->recording);
    g_ptr_array_unref(deliverer->leased);
    g_free(deliverer);
}
