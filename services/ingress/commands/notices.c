#include "ingress/commands/notices.h"

#include "base/secrets.h"
#include "base/text.h"
#include "base/times.h"
#include "db/faults.h"
#include "ingress.sql.h"
#include "ingress/auth/admission.h"
#include "ingress/commands/upload.h"
#include "providers/stripe.h"
#include "service/metrics.h"
#include "service/shares.h"

#include <event2/buffer.h>
#include <event2/http.h>

/* Memory for notices whose account is being looked up: 512 of the usual size, or fewer large
 * ones. */
#define MOST_WAITING_BYTES ((size_t)16 * 1024 * 1024)
#define LEAST_NOTICE_BYTES (MOST_WAITING_BYTES / 512)

enum {
    /* Their stations are not known yet, so they all take turns on the pool as if they were one. */
    ALL_NOTICES = -1,
    SECRETS = 2
};

struct notice {
    struct job job;
    struct exchange *exchange;
    enum provider provider; /* zero if there is no such account */
    const char *secrets[SECRETS];
    bool failed;
    struct db_fault fault;
};

struct shares *notice_shares_new(void)
{
    return shares_new(MOST_WAITING_BYTES);
}

/* The station is not known yet, so shares are counted by the account in the path. */
static int32_t account_of(const struct exchange *exchange)
{
    return (int32_t)id_hash(&exchange->path_id);
}

static size_t bytes_of(const struct exchange *exchange)
{
    return MAX(exchange->body_size, LEAST_NOTICE_BYTES);
}

static void find_account(struct job *job, struct db *db)
{
    struct notice *notice = (struct notice *)job;
    struct exchange *exchange = notice->exchange;
    size_t found = DB_QUEUE(db, SQL_NOTICE_ACCOUNT, db_id_param(exchange->path_id));
    notice->failed = !db_exchange(db, 12 * SECOND);
    notice->fault = *db_fault(db);
    if (notice->failed || PQntuples(db_result(db, found)) == 0)
        return;
    const PGresult *account = db_result(db, found);
    exchange->caller.station = (int32_t)db_int(account, 0, 0);
    exchange->caller.station_id = db_id(account, 0, 1);
    notice->provider = label_value(&provider_labels, db_text(account, 0, 2));
    for (int i = 0; i < SECRETS; i++)
        notice->secrets[i] =
            secret_open(exchange->arena, exchange->caller.station_id, db_bytes(account, 0, 3 + i));
    notice->failed = notice->secrets[0] == NULL && !PQgetisnull(account, 0, 3);
    metric_add(METRIC_secrets_unopened_total, notice->failed);
    if (notice->failed) /* the provider will send it again, perhaps after this is mended */
        notice->fault =
            db_fault_saying(DB_DEPLOYMENT, "SANAD_SECRET_KEYS does not open a notice secret");
}

static bool is_signed(const struct notice *notice, ProtobufCBinaryData body)
{
    const struct exchange *exchange = notice->exchange;
    const char *header =
        evhttp_find_header(evhttp_request_get_input_headers(exchange->request), "Stripe-Signature");
    bool holds = false;
    for (int i = 0; header != NULL && i < SECRETS; i++)
        holds |= notice->secrets[i] != NULL &&
                 stripe_signature_holds(header, body, notice->secrets[i], exchange->arrived_at);
    return holds;
}

/* MoMo's callbacks are not signed, so one is only a hint to query the payment. */
static void read_momo_callback(struct arena *arena, const json_t *json, ProtobufCBinaryData body,
                               struct report *report)
{
    report->finding = FOUND_HINT;
    report->attempt_id = json_id_at(json, "externalId");
    report->notice = arena_text(arena, id_text(id_digest(body.data, body.len)).text);
    report->detail = json_text_at(json, "status");
    report->amount = json_text_at(json, "amount");
    report->currency = json_text_at(json, "currency");
}

enum problem notice_read(struct arena *arena, enum provider provider, struct id station_id,
                         ProtobufCBinaryData body, int64_t now, Sanad__Command *command)
{
    g_autoptr(json_t) json =
        body.len == 0 ? NULL : json_loadb((const char *)body.data, body.len, 0, NULL);
    if (!json_is_object(json))
        return NOTICE_MALFORMED;

    struct report report = {.provider = provider};
    if (provider == PROVIDER_STRIPE)
        stripe_read_notice(arena, json, station_id, &report);
    else
        read_momo_callback(arena, json, body, &report);
    if (text_or_null(report.notice) == NULL ||
        (provider == PROVIDER_MOMO && !id_is_set(report.attempt_id)))
        return NOTICE_MALFORMED;
    *command = report_command(arena, &report, now);
    return PROBLEM_NONE;
}

static enum problem admit(const struct notice *notice, Sanad__Command *command)
{
    struct exchange *exchange = notice->exchange;
    struct evbuffer *bytes = evhttp_request_get_input_buffer(exchange->request);
    ProtobufCBinaryData body = {evbuffer_get_length(bytes), evbuffer_pullup(bytes, -1)};
    if (notice->provider == 0)
        return ROUTE_NOT_FOUND;
    if (notice->provider == PROVIDER_STRIPE && !is_signed(notice, body))
        return NOTICE_SIGNATURE_INVALID;
    return notice_read(exchange->arena, notice->provider, exchange->caller.station_id, body,
                       exchange->arrived_at, command);
}

static void acknowledge(struct upload *upload)
{
    const struct outcome *outcome = &upload->submissions[0].outcome;
    g_autoptr(GString) body = g_string_new("{\"received\":true}");
    if (outcome->status >= 500)
        exchange_refuse(upload->waiter.exchange, problem_named(outcome->code));
    else
        exchange_respond(upload->waiter.exchange, VERDICT_OK, body);
}

static void pass_on(struct job *job)
{
    const struct notice *notice = (struct notice *)job;
    struct exchange *exchange = notice->exchange;
    shares_give_back(exchange->ingress->notices_waiting, account_of(exchange), bytes_of(exchange));
    if (notice->failed) {
        exchange_fail(exchange, &notice->fault);
        return;
    }
    struct upload *upload = upload_new(exchange, 1);
    enum problem problem = admit(notice, &upload->submissions[0].command);
    if (problem != PROBLEM_NONE) {
        exchange_refuse(exchange, problem);
        return;
    }
    if (!admission_enter(exchange))
        return;
    upload_include(upload, 0);
    exchange->headers.wait_s = 0;
    upload_start(upload, 0, acknowledge, NULL);
}

/* Anyone can send these, so they wait among the reads and never before a token. */
void serve_notice(struct exchange *exchange)
{
    const struct ingress *ingress = exchange->ingress;
    if (!shares_have_room(ingress->notices_waiting, account_of(exchange))) {
        exchange_refuse(exchange, OVERLOADED);
        return;
    }
    shares_take(ingress->notices_waiting, account_of(exchange), bytes_of(exchange));
    struct notice notice = {.job = {find_account, pass_on}, .exchange = exchange};
    pool_submit_for(ingress->quick_reads, ALL_NOTICES,
                    arena_copy(exchange->arena, &notice, sizeof notice));
}
