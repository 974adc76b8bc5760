#include "ingress/reads/receipts.h"

#include "api/render.h"
#include "base/digest.h"
#include "base/text.h"
#include "ingress.sql.h"
#include "ingress/reads/query.h"

static void queue_sql(struct query *query, struct db *db)
{
    const struct exchange *exchange = query->exchange;
    DB_QUEUE(db, SQL_RECEIPT, db_id_param(exchange->path_id),
             db_id_param(exchange->caller.member_id),
             db_literal_param(DB_BOOL, exchange->caller.manager ? "true" : "false"));
}

static const char *state_of(const struct operation *operation, const struct outcome *outcome)
{
    if (outcome->code != NULL)
        return "refused";
    bool withdrawn = operation != NULL && operation->kind == SANAD__COMMAND__BODY_WITHDRAW;
    return withdrawn ? "withdrawn" : "applied";
}

static enum problem render(struct query *query, const struct db *db, GString *body)
{
    const struct exchange *exchange = query->exchange;
    const PGresult *receipt = db_result(db, 1);
    g_string_printf(body, "{\"key\":\"%s\"", id_text(exchange->path_id).text);
    if (PQntuples(receipt) == 0) {
        g_string_append(body, ",\"state\":\"pending\",\"operation\":null,\"request_hash\":null,"
                              "\"status\":null,\"body\":null}");
        return PROBLEM_NONE;
    }
    const char *operation = db_text(receipt, 0, 0);
    ProtobufCBinaryData fingerprint = db_bytes(receipt, 0, 1);
    struct outcome outcome = {(int)db_int(receipt, 0, 2), db_text(receipt, 0, 3),
                              .answer = db_bytes(receipt, 0, 4)};
    if (fingerprint.len != DIGEST_BYTES)
        return IDEMPOTENCY_RECEIPT_UNAVAILABLE;

    render_name(body, "state");
    render_plain(body, state_of(operation_named(operation), &outcome));
    render_name(body, "operation");
    text_append_json(body, operation);
    render_name(body, "request_hash");
    render_plain(body, digest_text(fingerprint.data).text);
    render_name(body, "body");
    struct answer_format locale = exchange_answer_format(exchange);
    struct verdict verdict =
        answer_outcome(body, &locale, exchange->path_id, operation_named(operation), &outcome);
    g_string_append_printf(body, ",\"status\":%d}", verdict.status);
    return PROBLEM_NONE;
}

void serve_receipt(struct exchange *exchange)
{
    struct query query = {.exchange = exchange, .queue_sql = queue_sql, .render = render};
    query_run(arena_copy(exchange->arena, &query, sizeof query));
}
