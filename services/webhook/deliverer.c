#include "webhook/deliverer.h"

#include "base/log.h"
#include "base/secrets.h"
#include "core/decimal.h"
#include "db/faults.h"
#include "db/station_ranges.h"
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
    size_t batches_running; /* being delivered */
    GPtrArray *ended;       /* batches that the next round will record */
    int failed_rounds;      /* in a row */

    /* These belong to the pool's thread while a round runs. */
    struct station_ranges *stations;
    GPtrArray *recording, *leased;
    size_t free_slots;
    bool may_lease_failing, is_recorded;
};

/* Between rounds: those that have begun and are not recorded yet. */
static size_t batches_held(const struct deliverer *deliverer)
{
    return deliverer->batches_running + deliverer->ended->len + deliverer->recording->len;
}

static bool is_busy(void *pointer)
{
    return batches_held(pointer) > 0;
}

static bool plan_round(void *pointer)
{
    struct deliverer *deliverer = pointer;
    g_ptr_array_extend_and_steal(deliverer->recording, deliverer->ended);
    deliverer->ended = g_ptr_array_new();
    deliverer->free_slots = service_is_draining()
                                ? 0
                                : MIN(MOST_BATCHES - batches_held(deliverer), MOST_LEASED_AT_ONCE);
    deliverer->may_lease_failing = batches_held(deliverer) < MOST_BATCHES / 2;
    return true;
}

/* Each makes one exchange for these batches. */
typedef bool exchange_fn(struct db *db, struct delivery_batch *const *batches, unsigned count);

static bool record_batches(struct db *db, struct delivery_batch *const *batches, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        delivery_batch_queue_record(batches[i], db);
    return db_exchange(db, POLLER_DB_TIMEOUT);
}

static bool load_batches(struct db *db, struct delivery_batch *const *batches, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        delivery_batch_queue_load(batches[i], db);
    if (!db_exchange(db, POLLER_DB_TIMEOUT))
        return false;
    for (unsigned i = 0; i < count; i++)
        delivery_batch_take_load(batches[i], db_result(db, i));
    return true;
}

/* All together or, if some rows are at fault, each alone. A batch that fails alone is dropped with
 * its lease, so its endpoint is left alone until that runs out. */
static bool exchange_for_each(struct db *db, GPtrArray *batches, exchange_fn *exchange)
{
    if (batches->len == 0 || exchange(db, (struct delivery_batch **)batches->pdata, batches->len))
        return true;
    for (unsigned i = batches->len; i-- > 0 && db_fault_is_in_rows(db_fault(db));)
        if (!exchange(db, (struct delivery_batch **)&batches->pdata[i], 1)) {
            delivery_batch_log_error(batches->pdata[i],
                                     "a webhook's rows cannot be read, and its events wait",
                                     db_fault(db)->message);
            g_ptr_array_remove_index(batches, i);
        }
    return db_fault_is_in_rows(db_fault(db));
}

static bool lease_range(void *pointer, struct db *db, struct station_range range)
{
    struct deliverer *deliverer = pointer;
    size_t leased =
        DB_QUEUE(db, SQL_LEASE_WEBHOOKS,
                 db_int_param((int64_t)(deliverer->free_slots - deliverer->leased->len)),
                 db_int_param(deliverer->may_lease_failing),
                 db_int_param(delivery_batch_lease_time() / SECOND), db_int_param(range.first),
                 db_int_param(range.last));
    if (!db_exchange(db, POLLER_DB_TIMEOUT))
        return false;
    const PGresult *rows = db_result(db, leased);
    for (int row = 0; row < PQntuples(rows); row++)
        g_ptr_array_add(deliverer->leased, delivery_batch_new(rows, row));
    return true;
}

static void log_unreadable(int32_t station, const char *cause)
{
    log_error("a station's webhooks cannot be read, and wait", "station_number",
              decimal_fixed(station, 0).text, "cause", cause);
}

static bool work_round(void *pointer, struct db *db)
{
    struct deliverer *deliverer = pointer;
    deliverer->is_recorded = exchange_for_each(db, deliverer->recording, record_batches);
    if (deliverer->is_recorded &&
        station_ranges_run(deliverer->stations, db, lease_range, deliverer) &&
        exchange_for_each(db, deliverer->leased, load_batches))
        return deliverer->leased->len == MOST_LEASED_AT_ONCE;
    poller_fail_for(&deliverer->poller, db);
    return false;
}

static void end_batch(void *pointer, struct delivery_batch *batch, bool more_is_due)
{
    struct deliverer *deliverer = pointer;
    deliverer->batches_running--;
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
    if (deliverer->is_recorded || deliverer->failed_rounds >= MOST_TRIES_TO_RECORD)
        g_ptr_array_set_size(deliverer->recording, 0);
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
        .stations = station_ranges_new(log_unreadable),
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
    station_ranges_free(deliverer->stations);
    g_ptr_array_unref(deliverer->ended);
    g_ptr_array_unref(deliverer->recording);
    g_ptr_array_unref(deliverer->leased);
    g_free(deliverer);
}
