#include "payment/caller.h"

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
struct line {
    struct id account_id;
    struct breaker breaker;
    struct session sessions[2]; /* for charges and for refunds */
};

struct caller {
    struct job leasing;
    struct part *part;
    struct pool *pool;
    struct timer *next_poll;
    struct http_client *http;
    struct producer *producer;
    GHashTable *lines;
    int64_t calls_out[provider_COUNT];
    int64_t reported_at;

    int64_t room[provider_COUNT];
    GPtrArray *leases;
    bool failed;
    struct db_fault fault;
};

struct dialling {
    struct caller *caller;
    struct lease *lease;
    struct line *line;
    const struct adapter *adapter;
    struct permit permit;
    int status;     /* of the last response, or 0 */
    bool cut_short; /* by us, before the provider had had its time */
    struct report report;
};

static void send_report(struct dialling *dialling)
{
    struct caller *caller = dialling->caller;
    const struct lease *lease = dialling->lease;
    struct id_text station = id_text(lease->call.station_id);
    Sanad__Command command =
        report_command(lease->call.arena, &dialling->report, g_get_real_time());
    Sanad__Commands record = SANAD__COMMANDS__INIT;
    record.station_id = id_field(&lease->call.station_id);
    record.station = lease->station;
    record.n_commands = 1;
    record.commands = (Sanad__Command *[]){&command};
    producer_send(caller->producer,
                  (struct destination){.topic = TOPIC_PAYMENT, .key = station.text}, &record.base,
                  NULL);

    const Sanad__Evidence *evidence = command.provider_call;
    log_info("provider call", "station", station.text, "key", id_text(lease->call.payment_id).text,
             "provider", evidence->provider, "step", evidence->step, "finding", evidence->finding,
             "detail", evidence->detail);
    caller->calls_out[lease->provider]--;
    caller->reported_at = g_get_monotonic_time();
    arena_unref(lease->call.arena);
}

static void report_unasked(struct dialling *dialling, enum finding finding, const char *detail)
{
    dialling->report.finding = finding;
    dialling->report.detail = detail;
    send_report(dialling);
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
static bool shows_health(const struct dialling *dialling)
{
    enum finding finding = dialling->report.finding;
    return (finding != FOUND_NOT_SENT && finding != FOUND_NO_ANSWER) ||
           (dialling->status / 100 == 4 && dialling->status != 408 && dialling->status != 429);
}

static void finish_call(struct dialling *dialling)
{
    count_call(dialling->lease, &dialling->report);
    struct breaker *breaker = &dialling->line->breaker;
    if (dialling->cut_short)
        breaker_withdraw(breaker, dialling->permit);
    else
        breaker_tell(breaker, dialling->permit, shows_health(dialling), g_get_monotonic_time());
    send_report(dialling);
}

static void make_request(struct dialling *dialling);

static void hear_response(void *pointer, const struct http_response *response)
{
    struct dialling *dialling = pointer;
    const struct adapter *adapter = dialling->adapter;
    struct provider_call *call = &dialling->lease->call;
    struct report *report = &dialling->report;
    g_autoptr(json_t) body = json_loadb(response->body->str, response->body->len, 0, NULL);
    dialling->status = response->status;
    report->duration += response->duration;
    dialling->cut_short = response->timed_out && report->duration < dialling->lease->fair_time;
    report->retry_after = response->retry_after;
    metric_add(METRIC_provider_timeouts_total, response->timed_out);
    if (response->fate == HTTP_ANSWERED) {
        metric_add(METRIC_provider_duplicates_stopped_total,
                   response->status == 409 || http_header(response, "Idempotent-Replayed") != NULL);
        report->detail = call_printf(call, "HTTP %d", response->status);
        adapter->hear(call, response, body, report);
    } else {
        bool harmless = response->fate == HTTP_NOT_SENT ||
                        (adapter->is_signing_in != NULL && adapter->is_signing_in(call));
        report->finding = harmless ? FOUND_NOT_SENT : FOUND_NO_ANSWER;
        report->detail = response->error;
    }
    if (report->finding == 0)
        make_request(dialling);
    else
        finish_call(dialling);
}

/* What is left of the call's own time and, for anything but a question, of the operation's. */
static int64_t time_left(const struct lease *lease)
{
    int64_t left = lease->ends_at - g_get_monotonic_time();
    return lease->call.step <= STEP_SUBMIT ? MIN(left, lease->send_by - g_get_real_time()) : left;
}

static void make_request(struct dialling *dialling)
{
    struct http_request request = dialling->adapter->ask(&dialling->lease->call);
    request.timeout = time_left(dialling->lease);
    if (request.timeout > 0) {
        http_send(dialling->caller->http, &request, hear_response, dialling);
        return;
    }
    dialling->report.finding = FOUND_NOT_SENT;
    dialling->report.detail = "out of time";
    dialling->cut_short = dialling->report.duration < dialling->lease->fair_time;
    finish_call(dialling);
}

static void free_line(void *pointer)
{
    struct line *line = pointer;
    for (size_t i = 0; i < G_N_ELEMENTS(line->sessions); i++)
        g_free(line->sessions[i].token);
    g_free(line);
}

static struct line *line_to(struct caller *caller, struct id account_id)
{
    struct line *line = g_hash_table_lookup(caller->lines, &account_id);
    if (line == NULL) {
        line = g_new(struct line, 1);
        *line = (struct line){
            .account_id = account_id,
            .breaker = {.failures_to_open = setting_number(SETTING_BREAKER_FAILURES),
                        .open_for = setting_number(SETTING_BREAKER_OPEN_MS) * MILLISECOND}};
        g_hash_table_add(caller->lines, line);
    }
    return line;
}

static void call_if_permitted(struct dialling *dialling, enum breaker_state state, int64_t now)
{
    const struct lease *lease = dialling->lease;
    dialling->permit = breaker_ask(&dialling->line->breaker, lease->is_retry, now);
    dialling->report.retry_after = dialling->permit.wait;
    if (dialling->permit.wait == 0)
        make_request(dialling);
    else if (state == BREAKER_CLOSED)
        report_unasked(dialling, FOUND_HELD_BACK, "the retry budget is spent");
    else
        report_unasked(dialling, lease->refuses_when_open ? FOUND_SHUT_OUT : FOUND_HELD_BACK,
                       "the breaker is open");
}

static void dial(struct caller *caller, struct lease *lease)
{
    int64_t now = g_get_monotonic_time();
    struct line *line = line_to(caller, lease->account_id);
    enum breaker_state state = breaker_state(&line->breaker, now);
    struct dialling *dialling = ARENA_ARRAY(lease->call.arena, struct dialling, 1);
    *dialling = (struct dialling){
        caller, lease, line, lease->provider == PROVIDER_STRIPE ? &stripe_adapter : &momo_adapter,
        .report = {.provider = lease->provider,
                   .attempt_id = lease->call.attempt_id,
                   .call = lease->number,
                   .step = lease->call.step,
                   .breaker = breaker_state_name(state)}};
    lease->call.session = &line->sessions[lease->call.refund];
    caller->calls_out[lease->provider]++;
    if (lease->lost) {
        report_unasked(dialling, FOUND_NO_ANSWER, "the worker that made this call never reported");
    } else if (!lease->credentials_open) {
        log_error("SANAD_SECRET_KEYS does not open an account's credentials", "station",
                  id_text(lease->call.station_id).text);
        metric_add(METRIC_secrets_unopened_total, 1);
        report_unasked(dialling, FOUND_NOT_SENT, "the credentials cannot be opened");
    } else if (time_left(lease) <= 0 ||
               (lease->call.step <= STEP_SUBMIT && g_get_real_time() > lease->start_by)) {
        report_unasked(dialling, FOUND_HELD_BACK, "out of time");
    } else {
        call_if_permitted(dialling, state, now);
    }
}

static void take_leases(struct job *job, struct db *db)
{
    struct caller *caller = (struct caller *)job;
    caller->failed = !leases_take(db, caller->room, caller->leases);
    caller->fault = *db_fault(db);
}

static void dial_leased(struct job *job)
{
    struct caller *caller = (struct caller *)job;
    if (caller->failed && caller->fault.kind == DB_DEPLOYMENT)
        log_fatal("provider calls cannot be leased", "cause", caller->fault.message);
    for (unsigned i = 0; i < caller->leases->len; i++)
        dial(caller, caller->leases->pdata[i]);
    g_ptr_array_set_size(caller->leases, 0);
    bool busy = g_get_monotonic_time() - caller->reported_at < BUSY_FOR;
    timer_after(caller->next_poll, caller->failed ? SECOND : busy ? BUSY_POLL : IDLE_POLL);
}

static void count_breakers(const struct caller *caller)
{
    int64_t counts[BREAKER_HALF_OPEN + 1] = {0};
    int64_t now = g_get_monotonic_time();
    GHashTableIter each;
    g_hash_table_iter_init(&each, caller->lines);
    for (void *line = NULL; g_hash_table_iter_next(&each, &line, NULL);)
        counts[breaker_state(&((struct line *)line)->breaker, now)]++;
    metric_set(METRIC_provider_breakers_open, counts[BREAKER_OPEN]);
    metric_set(METRIC_provider_breakers_half_open, counts[BREAKER_HALF_OPEN]);
}

static void poll_for_calls(void *pointer)
{
    struct caller *caller = pointer;
    rd_kafka_poll(caller->producer->kafka, 0);
    count_breakers(caller);
    if (pool_load(caller->pool) > 0)
        return;
    bool calling = false;
    for (enum provider provider = PROVIDER_STRIPE; provider < provider_COUNT; provider++) {
        caller->room[provider] = MOST_CALLS - caller->calls_out[provider];
        calling |= caller->calls_out[provider] > 0;
    }
    /* Until the worker is ready, these may be the books of an old backup. */
    if (!service_is_draining() && service_is_ready())
        pool_submit(caller->pool, &caller->leasing);
    else if (calling || !service_is_draining())
        timer_after(caller->next_poll, BUSY_POLL);
    else
        part_drained(caller->part);
}

static void note_delivery(G_GNUC_UNUSED void *context, G_GNUC_UNUSED void *token,
                          rd_kafka_resp_err_t error)
{
    if (error != RD_KAFKA_RESP_ERR_NO_ERROR)
        log_warning("a provider call's report may be lost; it will be queried", "cause",
                    rd_kafka_err2str(error));
}

struct caller *caller_new(void)
{
    struct caller *caller = g_new(struct caller, 1);
    *caller = (struct caller){
        .leasing = {take_leases, dial_leased},
        .part = service_add_part(poll_for_calls, caller),
        .pool = pool_new(1, LEASE_SETTINGS),
        .next_poll = timer_new(poll_for_calls, caller),
        .http = http_client_new(),
        .producer = producer_new(LINGER_MS, note_delivery, NULL),
        .lines = g_hash_table_new_full(id_hash, id_matches, free_line, NULL),
        .leases = g_ptr_array_new(),
    };
    producer_use(caller->producer, TOPIC_PAYMENT);
    part_set_ready(caller->part, true);
    timer_after(caller->next_poll, 0);
    return caller;
}

void caller_free(struct caller *caller)
{
    pool_free(caller->pool);
    rd_kafka_flush(caller->producer->kafka, 2000);
    producer_free(caller->producer);
    http_client_free(caller->http);
    timer_free(caller->next_poll);
    g_hash_table_unref(caller->lines);
    g_ptr_array_unref(caller->leases);
    g_free(caller);
}
