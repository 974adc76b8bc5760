#include "webhook/delivery_batch.h"

#include "base/log.h"
#include "base/secrets.h"
#include "base/settings.h"
#include "base/times.h"
#include "db/rows.h"
#include "messaging/addresses.h"
#include "messaging/signing.h"
#include "service/service.h"
#include "webhook.sql.h"
#include "webhook/events.h"
#include "webhook/schedule.h"

#define LAST_CALL_STARTS (2 * SECOND)
#define TIME_TO_RECORD (5 * SECOND)
#define LONGEST_PAUSE G_TIME_SPAN_HOUR
#define LONGEST_FAILURE (72 * G_TIME_SPAN_HOUR)

enum {
    MOST_DELIVERIES = 500, /* each of retries and of new events */
    MOST_AT_ONCE = 8,
    MOST_FAILURES_IN_A_ROW = 10
};

struct delivery {
    struct delivery_batch *batch;
    int64_t event, attempts;
    bool is_retry;
    const char *id, *body;
};

struct delivery_batch {
    struct arena *arena;
    int64_t station;
    struct id webhook_id;
    struct event_source source;
    const char *url, *event_types;
    GBytes *key, *previous_key;
    int64_t position, through;
    int64_t failing_for; /* negative unless it was failing when leased */

    struct delivery *deliveries;
    int count, started, in_flight, failures_in_a_row;
    bool cut_short; /* there was more than it could load */
    int64_t began;
    struct http_client *http;
    delivery_batch_ended_fn *ended;
    void *context;

    struct db_rows attempts;
    bool any_succeeded;
    int64_t pause; /* before the endpoint's next batch; setting it ends this one */
    const char *disabled_for;
};

static int64_t timeout(void)
{
    return setting_number(SETTING_WEBHOOK_TIMEOUT_S) * SECOND;
}

int64_t delivery_batch_lease_time(void)
{
    return LAST_CALL_STARTS + timeout() + TIME_TO_RECORD;
}

struct delivery_batch *delivery_batch_new(const PGresult *leases, int row)
{
    struct arena *arena = arena_new(4096);
    struct id station_id = db_id(leases, row, 5);
    struct delivery_batch batch = {
        .arena = arena,
        .station = db_int(leases, row, 0),
        .webhook_id = db_id(leases, row, 1),
        .position = db_int(leases, row, 2),
        .through = db_int(leases, row, 3),
        .failing_for = db_int(leases, row, 4),
        .source = {id_text(station_id), arena_text(arena, db_text(leases, row, 6)),
                   (int)db_int(leases, row, 7)},
        .url = arena_text(arena, db_text(leases, row, 8)),
        .event_types = arena_text(arena, db_text(leases, row, 9)),
        .key = signing_key(secret_open(arena, station_id, db_bytes(leases, row, 10))),
        .previous_key = signing_key(secret_open(arena, station_id, db_bytes(leases, row, 11))),
        .cut_short = db_bool(leases, row, 12),
    };
    return arena_copy(arena, &batch, sizeof batch);
}

void delivery_batch_free(struct delivery_batch *batch)
{
    g_bytes_unref(batch->key);
    g_bytes_unref(batch->previous_key);
    db_rows_clear(&batch->attempts);
    arena_unref(batch->arena);
}

void delivery_batch_log_error(const struct delivery_batch *batch, const char *message,
                              const char *cause)
{
    log_error(message, "station", batch->source.station_id.text, "webhook",
              id_text(batch->webhook_id).text, "cause", cause);
}

static int most_deliveries(const struct delivery_batch *batch)
{
    return batch->failing_for < 0 ? MOST_DELIVERIES : MOST_FAILURES_IN_A_ROW;
}

void delivery_batch_queue_load(const struct delivery_batch *batch, struct db *db)
{
    DB_QUEUE(db, SQL_DELIVERIES, db_int_param(batch->station), db_id_param(batch->webhook_id),
             db_int_param(batch->position), db_int_param(batch->through),
             db_text_param(batch->event_types), db_int_param(most_deliveries(batch)));
}

void delivery_batch_take_load(struct delivery_batch *batch, const PGresult *rows)
{
    g_autoptr(GString) body = g_string_new(NULL);
    batch->count = PQntuples(rows);
    batch->deliveries = ARENA_ARRAY(batch->arena, struct delivery, (size_t)batch->count);
    int fresh = 0;
    for (int row = 0; row < batch->count; row++) {
        int64_t event = db_int(rows, row, 0);
        write_event_body(body, &batch->source, rows, row);
        batch->deliveries[row] = (struct delivery){
            .batch = batch,
            .event = event,
            .attempts = db_int(rows, row, 6),
            .is_retry = db_bool(rows, row, 7),
            .id = arena_text(batch->arena, event_id(batch->source.station_id, event).text),
            .body = arena_text(batch->arena, body->str)};
        if (!batch->deliveries[row].is_retry && ++fresh == most_deliveries(batch))
            batch->through = event;
    }
    batch->cut_short |= batch->count >= most_deliveries(batch);
}

/* An endpoint that keeps failing is called less and less often, however many events wait for it. */
static int64_t pause_after(const struct delivery_batch *batch, const struct http_response *response)
{
    int status = response->status;
    if (response->retry_after > 0)
        return MIN(response->retry_after, LONGEST_PAUSE);
    if (batch->failures_in_a_row >= MOST_FAILURES_IN_A_ROW || status == 410 || status == 429 ||
        status == 502 || status == 503 || status == 504)
        return CLAMP(batch->failing_for / 10, SECOND, 5 * G_TIME_SPAN_MINUTE);
    return 0;
}

static void note_attempt(const struct delivery *delivery, const struct http_response *response)
{
    struct delivery_batch *batch = delivery->batch;
    bool succeeded = response->status / 100 == 2;
    int64_t now = g_get_real_time();
    int64_t delay = succeeded ? -1 : retry_delay(delivery->attempts + 1, response->retry_after);
    DB_ADD_ROW(&batch->attempts, db_int_param(batch->station), db_id_param(batch->webhook_id),
               db_int_param(delivery->event), db_int_param(delivery->attempts + 1),
               db_int_param(delivery->is_retry), db_time_param(now - response->duration),
               db_int_param(response->duration / MILLISECOND), db_int_param(response->status),
               db_text_param(response->error),
               delay < 0 ? db_literal_param(DB_TIMESTAMPTZ, NULL) : db_time_param(now + delay));
    metric_add(succeeded ? METRIC_webhook_deliveries_total : METRIC_webhook_failures_total, 1);

    batch->any_succeeded |= succeeded;
    batch->failures_in_a_row = succeeded ? 0 : batch->failures_in_a_row + 1;
    int64_t pause = succeeded ? 0 : pause_after(batch, response);
    batch->pause = MAX(batch->pause, pause);
    if (response->status == 410)
        batch->disabled_for = "gone";
}

static bool allows_https_to(const struct sockaddr *address)
{
    return address_is_allowed(address, true, trusted_networks());
}

static bool allows_http_to(const struct sockaddr *address)
{
    return address_is_allowed(address, false, trusted_networks());
}

static void advance(struct delivery_batch *batch);

static void on_response(void *pointer, const struct http_response *response)
{
    const struct delivery *delivery = pointer;
    note_attempt(delivery, response);
    delivery->batch->in_flight--;
    advance(delivery->batch);
}

static void deliver(struct delivery_batch *batch, struct delivery *delivery)
{
    int64_t now = g_get_real_time() / SECOND;
    g_autofree char *id = g_strconcat("webhook-id: ", delivery->id, NULL);
    g_autofree char *timestamp = g_strdup_printf("webhook-timestamp: %" G_GINT64_FORMAT, now);
    g_autoptr(GString) signatures = g_string_new("webhook-signature: ");
    append_signature(signatures, batch->key, delivery->id, now, delivery->body);
    if (batch->previous_key != NULL)
        append_signature(g_string_append_c(signatures, ' '), batch->previous_key, delivery->id, now,
                         delivery->body);

    const char *headers[] = {"Content-Type: application/json", id, timestamp, signatures->str,
                             NULL};
    struct http_request request = {
        .url = batch->url,
        .headers = headers,
        .body = delivery->body,
        .timeout = timeout(),
        .allows_address = url_is_https(batch->url) ? allows_https_to : allows_http_to,
        .repeatable = true,
    };
    batch->in_flight++;
    http_send(batch->http, &request, on_response, delivery);
}

static void finish(struct delivery_batch *batch)
{
    /* New events are started in order, so the cursor stops before the first that was not. */
    for (int i = batch->count - 1; i >= batch->started; i--)
        if (!batch->deliveries[i].is_retry)
            batch->through = batch->deliveries[i].event - 1;
    if (batch->started > 0 && !batch->any_succeeded && batch->failing_for > LONGEST_FAILURE &&
        batch->disabled_for == NULL)
        batch->disabled_for = "failing";
    if (batch->disabled_for != NULL) {
        metric_add(METRIC_webhooks_disabled_total, 1);
        log_warning("a webhook is disabled", "station", batch->source.station_id.text, "webhook",
                    id_text(batch->webhook_id).text, "cause", batch->disabled_for);
    }
    batch->ended(batch->context, batch, batch->cut_short || batch->started < batch->count);
}

static void advance(struct delivery_batch *batch)
{
    int width = batch->failing_for < 0 || batch->any_succeeded ? MOST_AT_ONCE : 1;
    bool may_start = batch->pause == 0 && !service_is_draining() &&
                     g_get_monotonic_time() - batch->began < LAST_CALL_STARTS;
    while (may_start && batch->started < batch->count && batch->in_flight < width)
        deliver(batch, &batch->deliveries[batch->started++]);
    if (batch->in_flight == 0)
        finish(batch);
}

void delivery_batch_start(struct delivery_batch *batch, struct http_client *http,
                          delivery_batch_ended_fn *ended, void *context)
{
    batch->http = http;
    batch->ended = ended;
    batch->context = context;
    batch->began = g_get_monotonic_time();
    if (batch->key == NULL) {
        log_error("none of SANAD_SECRET_KEYS opens a webhook's secret, so its events wait",
                  "station", batch->source.station_id.text, "webhook",
                  id_text(batch->webhook_id).text);
        metric_add(METRIC_secrets_unopened_total, 1);
        batch->pause = G_TIME_SPAN_MINUTE;
    }
    advance(batch);
}

void delivery_batch_queue_record(const struct delivery_batch *batch, struct db *db)
{
    struct db_param station = db_int_param(batch->station);
    struct db_param webhook = db_id_param(batch->webhook_id);
    const char *health = batch->any_succeeded ? "well" : batch->started > 0 ? "failing" : NULL;
    /* The cursor's row is locked first, as by the commands that touch these tables. */
    DB_QUEUE(db, SQL_RELEASE_WEBHOOK, station, webhook, db_int_param(batch->through),
             db_int_param(batch->pause), db_text_param(health), db_text_param(batch->disabled_for));
    db_queue_rows(db, SQL_RECORD_ATTEMPTS, &batch->attempts);
}
