#include "payment/leases.h"

#include "api/operations.h"
#include "api/path.h"
#include "base/log.h"
#include "base/secrets.h"
#include "base/settings.h"
#include "base/times.h"
#include "core/decimal.h"
#include "db/faults.h"
#include "payment.sql.h"

#define DB_TIMEOUT (5 * SECOND)

/* A row of lease_calls.sql, read by the columns' names. */
struct source {
    const PGresult *rows;
    int row;
    struct arena *arena;
};

#define GET(read, source, name) read((source)->rows, (source)->row, PQfnumber((source)->rows, name))

static const char *text(const struct source *source, const char *name)
{
    return arena_text(source->arena, GET(db_text, source, name));
}

static const char *secret(const struct source *source, const char *name)
{
    return secret_open(source->arena, GET(db_id, source, "station_id"),
                       GET(db_bytes, source, name));
}

static struct provider_call call_in(const struct source *source)
{
    const char *public_url = setting_text(SETTING_PUBLIC_URL);
    g_autofree char *notice_path = path_fill(NOTICE_PATH, GET(db_id, source, "public_id"));
    g_autofree char *notice_url =
        public_url == NULL ? NULL : g_build_path("/", public_url, notice_path, NULL);
    return (struct provider_call){
        .arena = source->arena,
        .station_id = GET(db_id, source, "station_id"),
        .attempt_id = GET(db_id, source, "id"),
        .payment_id = GET(db_id, source, "payment_id"),
        .step = label_value(&provider_step_labels, text(source, "step")),
        .refund = GET(db_bool, source, "refund"),
        .amount = GET(db_int, source, "amount"),
        .currency = text(source, "currency"),
        .currency_digits = (int)GET(db_int, source, "currency_digits"),
        .payment_method = text(source, "payment_method"),
        .customer = text(source, "customer"),
        .payer_phone = text(source, "payer_phone"),
        .charge_id = GET(db_id, source, "charge_id"),
        .charge_reference = text(source, "charge_reference"),
        .notice_url = arena_text(source->arena, notice_url),
        .credentials = {secret(source, "secret_key"), text(source, "environment"),
                        secret(source, "api_user"), secret(source, "api_key"),
                        secret(source, "subscription_key")},
    };
}

static struct lease *lease_in(const PGresult *rows, int row, int64_t asked_at)
{
    const struct source *source = &(struct source){rows, row, arena_new(4096)};
    struct lease *lease = ARENA_ARRAY(source->arena, struct lease, 1);
    int64_t timeout = GET(db_int, source, "timeout_seconds") * SECOND;
    *lease = (struct lease){
        .call = call_in(source),
        .station = (int32_t)GET(db_int, source, "station"),
        .account_id = GET(db_id, source, "public_id"),
        .provider = label_value(&provider_labels, text(source, "provider")),
        .number = GET(db_int, source, "call"),
        .lost = GET(db_bool, source, "lost"),
        .outcome_is_unknown =
            label_value(&provider_state_labels, text(source, "state")) == OUTCOME_UNKNOWN,
        .refuses_when_open =
            label_value(&when_open_labels, text(source, "when_open")) == WHEN_OPEN_REFUSE,
        .send_by = GET(db_time, source, "deadline"),
        .fair_time =
            MIN(timeout, GET(db_time, source, "deadline") - GET(db_time, source, "started_at")) / 2,
        .start_by = GET(db_time, source, "last_start"),
        .ends_at = asked_at + timeout,
    };
    const struct credentials *credentials = &lease->call.credentials;
    lease->is_retry = lease->call.step <= STEP_SUBMIT && GET(db_bool, source, "resending");
    lease->credentials_open =
        lease->provider == PROVIDER_STRIPE
            ? credentials->secret_key != NULL
            : credentials->api_user && credentials->api_key && credentials->subscription_key;
    return lease;
}

struct leasing {
    int64_t free_slots[provider_COUNT];
    GPtrArray *leases;
};

static bool lease_range(void *pointer, struct db *db, struct station_range range)
{
    struct leasing *leasing = pointer;
    int64_t asked_at = g_get_monotonic_time();
    struct db_param now = db_time_param(g_get_real_time());
    struct db_param first = db_int_param(range.first);
    struct db_param last = db_int_param(range.last);
    db_queue(db, SQL_LOCK_LEASES, NULL, 0);
    DB_QUEUE(db, SQL_END_LEASES, now, first, last);
    size_t leased =
        DB_QUEUE(db, SQL_LEASE_CALLS, now, db_int_param(leasing->free_slots[PROVIDER_STRIPE]),
                 db_int_param(leasing->free_slots[PROVIDER_MOMO]), first, last);
    if (!db_exchange(db, DB_TIMEOUT))
        return false;
    for (int row = 0; row < PQntuples(db_result(db, leased)); row++) {
        struct lease *lease = lease_in(db_result(db, leased), row, asked_at);
        leasing->free_slots[lease->provider]--;
        g_ptr_array_add(leasing->leases, lease);
    }
    return true;
}

/* The look at the earliest attempt only saves work, so it is given up if that cannot be read. */
static bool find_if_due(struct db *db, bool without_looking, bool *due)
{
    size_t place = DB_QUEUE(db, SQL_ANYTHING_DUE, db_time_param(g_get_real_time()),
                            db_int_param(without_looking));
    if (!db_exchange(db, DB_TIMEOUT))
        return !without_looking && db_fault_is_in_rows(db_fault(db)) && find_if_due(db, true, due);
    *due = db_bool(db_result(db, place), 0, 0);
    return true;
}

static void log_unreadable(int32_t station, const char *cause)
{
    log_error("a station's provider calls cannot be read, and wait", "station_number",
              decimal_fixed(station, 0).text, "cause", cause);
}

struct station_ranges *leases_stations_new(void)
{
    return station_ranges_new(log_unreadable);
}

bool leases_take(struct db *db, struct station_ranges *stations,
                 const int64_t free_slots[provider_COUNT], GPtrArray *leases)
{
    bool due = false;
    if (!find_if_due(db, station_ranges_left_out(stations) > 0, &due))
        return false;
    struct leasing leasing = {.leases = leases};
    memcpy(leasing.free_slots, free_slots, sizeof leasing.free_slots);
    return !due || station_ranges_run(stations, db, lease_range, &leasing);
}
