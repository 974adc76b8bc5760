#include "webhook/turn.h"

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
    struct turn *turn;
    int64_t event, attempts;
    bool is_retry;
    const char *id, *body;
};

struct turn {
    struct arena *arena;
    int64_t station;
    struct id webhook_id;
    struct event_source source;
    const char *url, *event_types;
    GBytes *key, *previous_key;
    int64_t position, through;
    int64_t failing_for; /* negative unless it was failing when leased */

    struct delivery *deliveries;
    int count, started, out, failures_in_a_row;
    bool cut_short; /* there was more than it could load */
    int64_t began;
    struct http_client *http;
    turn_ended_fn *ended;
    void *context;

    struct db_rows attempts;
    bool any_succeeded;
    int64_t pause; /* before the endpoint's next turn; any ends this one */
    const char *given_up;
};

static int64_t timeout(void)
{
    return setting_number(SETTING_WEBHOOK_TIMEOUT_S) * SECOND;
}

int64_t turn_longest(void)
{
    return LAST_CALL_STARTS + timeout() + TIME_TO_RECORD;
}

struct turn *turn_new(const PGresult *leases, int row)
{
    struct arena *arena = arena_new(4096);
    struct id station_id = db_id(leases, row, 5);
    struct turn turn = {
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
    return arena_copy(arena, &turn, sizeof turn);
}

void turn_free(struct turn *turn)
{
    g_bytes_unref(turn->key);
    g_bytes_unref(turn->previous_key);
    db_rows_clear(&turn->attempts);
    arena_unref(turn->arena);
}

static int most_deliveries(const struct turn *turn)
{
    return turn->failing_for < 0 ? MOST_DELIVERIES : MOST_FAILURES_IN_A_ROW;
}

void turn_queue_load(const struct turn *turn, struct db *db)
{
    DB_QUEUE(db, SQL_DELIVERIES, db_int_param(turn->station), db_id_param(turn->webhook_id),
             db_int_param(turn->position), db_int_param(turn->through),
             db_text_param(turn->event_types), db_int_param(most_deliveries(turn)));
}

void turn_take_load(struct turn *turn, const PGresult *rows)
{
    g_autoptr(GString) body = g_string_new(NULL);
    turn->count = PQntuples(rows);
    turn->deliveries = ARENA_ARRAY(turn->arena, struct delivery, (size_t)turn->count);
    int fresh = 0;
    for (int row = 0; row < turn->count; row++) {
        int64_t event = db_int(rows, row, 0);
        write_event_body(body, &turn->source, rows, row);
        turn->deliveries[row] = (struct delivery){
            .turn = turn,
            .event = event,
            .attempts = db_int(rows, row, 6),
            .is_retry = db_bool(rows, row, 7),
            .id = arena_text(turn->arena, event_id(turn->source.station_id, event).text),
            .body = arena_text(turn->arena, body->str)};
        if (!turn->deliveries[row].is_retry && ++fresh == most_deliveries(turn))
            turn->through = event;
    }
    turn->cut_short |= turn->count >= most_deliveries(turn);
}

/* An endpoint that keeps failing is asked less and less often, whatever piles up for it. */
static int64_t pause_after(const struct turn *turn, const struct http_response *response)
{
    int status = response->status;
    if (response->retry_after > 0)
        return MIN(response->retry_after, LONGEST_PAUSE);
    if (turn->failures_in_a_row >= MOST_FAILURES_IN_A_ROW || status == 410 || status == 429 ||
        status == 502 || status == 503 || status == 504)
        return CLAMP(turn->failing_for / 10, SECOND, 5 * G_TIME_SPAN_MINUTE);
    return 0;
}

static void note_attempt(const struct delivery *delivery, const struct http_response *response)
{
    struct turn *turn = delivery->turn;
    bool succeeded = response->status / 100 == 2;
    int64_t now = g_get_real_time();
    int64_t delay = succeeded ? -1 : retry_delay(delivery->attempts + 1, response->retry_after);
    DB_ADD_ROW(&turn->attempts, db_int_param(turn->station), db_id_param(turn->webhook_id),
               db_int_param(delivery->event), db_int_param(delivery->attempts + 1),
               db_int_param(delivery->is_retry), db_time_param(now - response->duration),
               db_int_param(response->duration / MILLISECOND), db_int_param(response->status),
               db_text_param(response->error),
               delay < 0 ? db_literal_param(DB_TIMESTAMPTZ, NULL) : db_time_param(now + delay));
    metric_add(succeeded ? METRIC_webhook_deliveries_total : METRIC_webhook_failures_total, 1);

    turn->any_succeeded |= succeeded;
    turn->failures_in_a_row = succeeded ? 0 : turn->failures_in_a_row + 1;
    int64_t pause = succeeded ? 0 : pause_after(turn, response);
    turn->pause = MAX(turn->pause, pause);
    if (response->status == 410)
        turn->given_up = "gone";
}

static bool allows_https_to(const struct sockaddr *address)
{
    return address_is_allowed(address, true, trusted_networks());
}

static bool allows_http_to(const struct sockaddr *address)
{
    return address_is_allowed(address, false, trusted_networks());
}

static void go_on(struct turn *turn);

static void on_response(void *pointer, const struct http_response *response)
{
    const struct delivery *delivery = pointer;
    note_attempt(delivery, response);
    delivery->turn->out--;
    go_on(delivery->turn);
}

static void deliver(struct turn *turn, struct delivery *delivery)
{
    int64_t now = g_get_real_time() / SECOND;
    g_autofree char *id = g_strconcat("webhook-id: ", delivery->id, NULL);
    g_autofree char *timestamp = g_strdup_printf("webhook-timestamp: %" G_GINT64_FORMAT, now);
    g_autoptr(GString) signatures = g_string_new("webhook-signature: ");
    append_signature(signatures, turn->key, delivery->id, now, delivery->body);
    if (turn->previous_key != NULL)
        append_signature(g_string_append_c(signatures, ' '), turn->previous_key, delivery->id, now,
                         delivery->body);

    const char *headers[] = {"Content-Type: application/json", id, timestamp, signatures->str,
                             NULL};
    struct http_request request = {
        .url = turn->url,
        .headers = headers,
        .body = delivery->body,
        .timeout = timeout(),
        .allows_address = url_is_https(turn->url) ? allows_https_to : allows_http_to,
        .repeatable = true,
    };
    turn->out++;
    http_send(turn->http, &request, on_response, delivery);
}

static void finish(struct turn *turn)
{
    /* New events are started in order, so the cursor stops before the first that was not. */
    for (int i = turn->count - 1; i >= turn->started; i--)
        if (!turn->deliveries[i].is_retry)
            turn->through = turn->deliveries[i].event - 1;
    if (turn->started > 0 && !turn->any_succeeded && turn->failing_for > LONGEST_FAILURE &&
        turn->given_up == NULL)
        turn->given_up = "failing";
    if (turn->given_up != NULL) {
        metric_add(METRIC_webhooks_disabled_total, 1);
        log_warning("a webhook is disabled", "station", turn->source.station_id.text, "webhook",
                    id_text(turn->webhook_id).text, "cause", turn->given_up);
    }
    turn->ended(turn->context, turn, turn->cut_short || turn->started < turn->count);
}

static void go_on(struct turn *turn)
{
    int width = turn->failing_for < 0 || turn->any_succeeded ? MOST_AT_ONCE : 1;
    bool may_start = turn->pause == 0 && !service_is_draining() &&
                     g_get_monotonic_time() - turn->began < LAST_CALL_STARTS;
    while (may_start && turn->started < turn->count && turn->out < width)
        deliver(turn, &turn->deliveries[turn->started++]);
    if (turn->out == 0)
        finish(turn);
}

void turn_start(struct turn *turn, struct http_client *http, turn_ended_fn *ended, void *context)
{
    turn->http = http;
    turn->ended = ended;
    turn->context = context;
    turn->began = g_get_monotonic_time();
    if (turn->key == NULL) {
        log_error("none of SANAD_SECRET_KEYS opens a webhook's secret, so its events wait",
                  "station", turn->source.station_id.text, "webhook",
                  id_text(turn->webhook_id).text);
        metric_add(METRIC_secrets_unopened_total, 1);
        turn->pause = G_TIME_SPAN_MINUTE;
    }
    go_on(turn);
}

void turn_queue_record(const struct turn *turn, struct db *db)
{
    struct db_param station = db_int_param(turn->station);
    struct db_param webhook = db_id_param(turn->webhook_id);
    const char *health = turn->any_succeeded ? "well" : turn->started > 0 ? "failing" : NULL;
    /* The cursor's row is locked first, as by the commands that touch these tables. */
    DB_QUEUE(db, SQL_RELEASE_WEBHOOK, station, webhook, db_int_param(turn->through),
             db_int_param(turn->pause), db_text_param(health), db_text_param(turn->given_up));
    db_queue_rows(db, SQL_RECORD_ATTEMPTS, &turn->attempts);
}
