#include "payment/dispatcher.h"

#include "api/values.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/times.h"
#include "kafka/client.h"
#include "payment/breaker.h"
#include "payment/leases.h"
#include "service/pool.h"
#include "service/service.h"
#include "service/timer.h"

#define IDLE_POLL (100 * MILLISECOND)
#define BUSY_POLL (10 * MILLISECOND)
/* After a report, the attempt's next step is likely due within this. */
#define BUSY_FOR (200 * MILLISECOND)
/* So that reports travel, and are committed, in batches rather than one by one. */
#define LINGER_MS "5"

enum {
    MOST_CALLS = 256 /* to each provider, so that a slow one cannot crowd out the other */
};

/* What this instance remembers of one provider account. */
struct account_state {
    struct id account_id;
    struct breaker breaker;
    struct session sessions[2]; /* for charges and for refunds */
};

struct dispatcher {
    struct job leasing;
    struct part *part;
    struct pool *pool;
    struct timer *next_poll;
    struct http_client *http;
    struct producer *producer;
    GHashTable *accounts;
    int64_t calls_out[provider_COUNT];
    int64_t reported_at;

    int64_t free_slots[provider_COUNT];
    struct station_ranges *stations;
    GPtrArray *leases;
    bool failed;
    struct db_fault fault;
};

struct active_call {
    struct dispatcher *dispatcher;
    struct lease *lease;
    struct account_state *account;
    const struct adapter *adapter;
    struct permit permit;
    int status;     /* of the last response, or 0 */
    bool cut_short; /* by our deadline, too soon to blame the provider */
    struct report report;
};

static void send_report(struct active_call *active)
{
    struct dispatcher *dispatcher = active->dispatcher;
    const struct lease *lease = active->lease;
    struct id_text station = id_text(lease->call.station_id);
    Sanad__Command command = report_command(lease->call.arena, &active->report, g_get_real_time());
    Sanad__Commands record = SANAD__COMMANDS__INIT;
    record.station_id = id_field(&lease->call.station_id);
    record.station = lease->station;
    record.n_commands = 1;
    record.commands = (Sanad__Command *[]){&command};
    producer_send(dispatcher->producer,
                  (struct destination){.topic = TOPIC_PAYMENT, .key = station.text}, &record.base,
                  NULL);

    const Sanad__Evidence *evidence = command.provider_call;
    log_info("provider call", "station", station.text, "key", id_text(lease->call.payment_id).text,
             "provider", evidence->provider, "step", evidence->step, "finding", evidence->finding,
             "detail", evidence->detail);
    dispatcher->calls_out[lease->provider]--;
    dispatcher->reported_at = g_get_monotonic_time();
    arena_unref(lease->call.arena);
}

static void report_without_calling(struct active_call *active, enum finding finding,
                                   const char *detail)
{
    active->report.finding = finding;
    active->report.detail = detail;
    send_report(active);
}

static void count_call(const struct lease *lease, const struct report *report)
{
    bool sending = report->step <= STEP_SUBMIT;
    bool settles = report->finding == FOUND_SUCCEEDED || report->finding == FOUND_DECLINED;
    metric_add(METRIC_provider_calls_total, 1);
    metric_add(METRIC_provider_attempts_total, lease->number == 1);
    metric_add(lease->is_retry ? METRIC_provider_resends_total : METRIC_provider_first_sends_total,
               sending);
    metric_add(METRIC_provider_settled_by_query_total,
               settles && !sending && lease->outcome_is_unknown);
}

/* An expired token or a conflict settles nothing, but comes from a provider in good health. */
static bool shows_health(const struct active_call *active)
{
    enum finding finding = active->report.finding;
    return (finding != FOUND_NOT_SENT && finding != FOUND_NO_ANSWER) ||
           (active->status / 100 == 4 && active->status != 408 && active->status != 429);
}

static void finish_call(struct active_call *active)
{
    count_call(active->lease, &active->report);
    struct breaker *breaker = &active->account->breaker;
    if (active->cut_short)
        breaker_release(breaker, active->permit);
    else
        breaker_record(breaker, active->permit, shows_health(active), g_get_monotonic_time());
    send_report(active);
}

static void make_request(struct active_call *active);

static void on_response(void *pointer, const struct http_response *response)
{
    struct active_call *active = pointer;
    const struct adapter *adapter = active->adapter;
    struct provider_call *call = &active->lease->call;
    struct report *report = &active->report;
    g_autoptr(json_t) body = json_loadb(response->body->str, response->body->len, 0, NULL);
    active->status = response->status;
    report->duration += response->duration;
    active->cut_short = response->timed_out && report->duration < active->lease->fair_time;
    report->retry_after = response->retry_after;
    metric_add(METRIC_provider_timeouts_total, response->timed_out);
    if (response->fate == HTTP_ANSWERED) {
        metric_add(METRIC_provider_duplicates_stopped_total,
                   response->status == 409 || http_header(response, "Idempotent-Replayed") != NULL);
        report->detail = call_printf(call, "HTTP %d", response->status);
        adapter->read_response(call, response, body, report);
    } else {
        bool harmless = response->fate == HTTP_NOT_SENT ||
                        (adapter->is_signing_in != NULL && adapter->is_signing_in(call));
        report->finding = harmless ? FOUND_NOT_SENT : FOUND_NO_ANSWER;
        report->detail = response->error;
    }
    if (report->finding == 0)
        make_request(active);
    else
        finish_call(active);
}

/* Until the call's own timeout or, if it may move money, the operation's deadline if that is
 * sooner. */
static int64_t time_left(const struct lease *lease)
{
    int64_t left = lease->ends_at - g_get_monotonic_time();
    return lease->call.step <= STEP_SUBMIT ? MIN(left, lease->send_by - g_get_real_time()) : left;
}

static void make_request(struct active_call *active)
{
    struct http_request request = active->adapter->build_request(&active->lease->call);
    request.timeout = time_left(active->lease);
    if (request.timeout > 0) {
        http_send(active->dispatcher->http, &request, on_response, active);
        return;
    }
    active->report.finding = FOUND_NOT_SENT;
    active->report.detail = "out of time";
    active->cut_short = active->report.duration < active->lease->fair_time;
    finish_call(active);
}

static void free_account(void *pointer)
{
    struct account_state *account = pointer;
    for (size_t i = 0; i < G_N_ELEMENTS(account->sessions); i++)
        g_free(account->sessions[i].token);
    g_free(account);
}

static struct account_state *account_of(struct dispatcher *dispatcher, struct id account_id)
{
    struct account_state *account = g_hash_table_lookup(dispatcher->accounts, &account_id);
    if (account == NULL) {
        account = g_new(struct account_state, 1);
        *account = (struct account_state){
            .account_id = account_id,
            .breaker = {.failures_to_open = setting_number(SETTING_BREAKER_FAILURES),
                        .open_for = setting_number(SETTING_BREAKER_OPEN_MS) * MILLISECOND}};
        g_hash_table_add(dispatcher->accounts, account);
    }
    return account;
}

static void call_if_permitted(struct active_call *active, enum breaker_state state, int64_t now)
{
    const struct lease *lease = active->lease;
    active->permit = breaker_acquire(&active->account->breaker, lease->is_retry, now);
    active->report.retry_after = active->permit.wait;
    if (active->permit.wait == 0)
        make_request(active);
    else if (state == BREAKER_CLOSED)
        report_without_calling(active, FOUND_HELD_BACK, "the retry budget is spent");
    else
        report_without_calling(active, lease->refuses_when_open ? FOUND_SHUT_OUT : FOUND_HELD_BACK,
                               "the breaker is open");
}

static void start_call(struct dispatcher *dispatcher, struct lease *lease)
{
    int64_t now = g_get_monotonic_time();
    struct account_state *account = account_of(dispatcher, lease->account_id);
    enum breaker_state state = breaker_state(&account->breaker, now);
    struct active_call *active = ARENA_ARRAY(lease->call.arena, struct active_call, 1);
    *active =
        (struct active_call){dispatcher, lease, account,
                             lease->provider == PROVIDER_STRIPE ? &stripe_adapter : &momo_adapter,
                             .report = {.provider = lease->provider,
                                        .attempt_id = lease->call.attempt_id,
                                        .call = lease->number,
                                        .step = lease->call.step,
                                        .breaker = breaker_state_name(state)}};
    lease->call.session = &account->sessions[lease->call.refund];
    dispatcher->calls_out[lease->provider]++;
    if (lease->lost) {
        report_without_calling(active, FOUND_NO_ANSWER,
                               "the worker that made this call never reported");
    } else if (!lease->credentials_open) {
        log_error("SANAD_SECRET_KEYS does not open an account's credentials", "station",
                  id_text(lease->call.station_id).text);
        metric_add(METRIC_secrets_unopened_total, 1);
        report_without_calling(active, FOUND_NOT_SENT, "the credentials cannot be opened");
    } else if (time_left(lease) <= 0 ||
               (lease->call.step <= STEP_SUBMIT && g_get_real_time() > lease->start_by)) {
        report_without_calling(active, FOUND_HELD_BACK, "out of time");
    } else {
        call_if_permitted(active, state, now);
    }
}

static void take_leases(struct job *job, struct db *db)
{
    struct dispatcher *dispatcher = (struct dispatcher *)job;
    dispatcher->failed =
        !leases_take(db, dispatcher->stations, dispatcher->free_slots, dispatcher->leases);
    dispatcher->fault = *db_fault(db);
    metric_set(METRIC_provider_stations_unreadable,
               (int64_t)station_ranges_left_out(dispatcher->stations));
}

static void start_leased_calls(struct job *job)
{
    struct dispatcher *dispatcher = (struct dispatcher *)job;
    if (dispatcher->failed && dispatcher->fault.kind == DB_DEPLOYMENT)
        log_fatal("provider calls cannot be leased", "cause", dispatcher->fault.message);
    for (unsigned i = 0; i < dispatcher->leases->len; i++)
        start_call(dispatcher, dispatcher->leases->pdata[i]);
    g_ptr_array_set_size(dispatcher->leases, 0);
    bool busy = g_get_monotonic_time() - dispatcher->reported_at < BUSY_FOR;
    timer_after(dispatcher->next_poll, dispatcher->failed ? SECOND : busy ? BUSY_POLL : IDLE_POLL);
}

static void count_breakers(const struct dispatcher *dispatcher)
{
    int64_t counts[BREAKER_HALF_OPEN + 1] = {0};
    int64_t now = g_get_monotonic_time();
    GHashTableIter each;
    g_hash_table_iter_init(&each, dispatcher->accounts);
    for (void *account = NULL; g_hash_table_iter_next(&each, &account, NULL);)
        counts[breaker_state(&((struct account_state *)account)->breaker, now)]++;
    metric_set(METRIC_provider_breakers_open, counts[BREAKER_OPEN]);
    metric_set(METRIC_provider_breakers_half_open, counts[BREAKER_HALF_OPEN]);
}

static void poll_for_calls(void *pointer)
{
    struct dispatcher *dispatcher = pointer;
    rd_kafka_poll(dispatcher->producer->kafka, 0);
    count_breakers(dispatcher);
    if (pool_load(dispatcher->pool) > 0)
        return;
    bool calling = false;
    for (enum provider provider = PROVIDER_STRIPE; provider < provider_COUNT; provider++) {
        dispatcher->free_slots[provider] = MOST_CALLS - dispatcher->calls_out[provider];
        calling |= dispatcher->calls_out[provider] > 0;
    }
    /* Until the worker is ready, the database may be an old backup, whose calls were already
     * made. */
    if (!service_is_draining() && service_is_ready())
        pool_submit(dispatcher->pool, &dispatcher->leasing);
    else if (calling || !service_is_draining())
        timer_after(dispatcher->next_poll, BUSY_POLL);
    else
        part_drained(dispatcher->part);
}

static void note_delivery(G_GNUC_UNUSED void *context, G_GNUC_UNUSED void *token,
                          rd_kafka_resp_err_t error)
{
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        log_warning("a provider call's report may be lost; it will be queried", "cause",
                    rd_kafka_err2str(error));
}

struct dispatcher *dispatcher_new(void)
{
    struct dispatcher *dispatcher = g_new(struct dispatcher, 1);
    *dispatcher = (struct dispatcher){
        .leasing = {take_leases, start_leased_calls},
        .part = service_add_part(poll_for_calls, dispatcher),
        .pool = pool_new(1, LEASE_SETTINGS),
        .next_poll = timer_new(poll_for_calls, dispatcher),
        .http = http_client_new(),
        .producer = producer_new(LINGER_MS, note_delivery, NULL),
        .accounts = g_hash_table_new_full(id_hash, id_matches, free_account, NULL),
        .stations = leases_stations_new(),
        .leases = g_ptr_array_new(),
    };
    producer_use(dispatcher->producer, TOPIC_PAYMENT);
    part_set_ready(dispatcher->part, true);
    timer_after(dispatcher->next_poll, 0);
    return dispatcher;
}

void dispatcher_free(struct dispatcher *dispatcher)
{
    pool_free(dispatcher->pool);
    rd_kafka_flush(dispatcher->producer->kafka, 2000);
    producer_free(dispatcher->producer);
    http_client_free(dispatcher->http);
    timer_free(dispatcher->next_poll);
    g_hash_table_unref(dispatcher->accounts);
    station_ranges_free(dispatcher->stations);
    g_ptr_array_unref(dispatcher->leases);
    g_free(dispatcher);
}
