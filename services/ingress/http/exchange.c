#include "ingress/http/exchange.h"

#include "api/metrics.h"
#include "api/request.h"
#include "base/log.h"
#include "ingress.sql.h"
#include "ingress/auth/admission.h"
#include "ingress/http/bounds.h"
#include "ingress/http/server.h"

#include <event2/buffer.h>

struct exchange *exchange_new(struct ingress *ingress, struct evhttp_request *request)
{
    struct arena *arena = arena_new(2048);
    struct exchange *exchange = ARENA_ARRAY(arena, struct exchange, 1);
    *exchange = (struct exchange){.ingress = ingress,
                                  .request = request,
                                  .arena = arena,
                                  .arrived_at = g_get_real_time(),
                                  .started = g_get_monotonic_time(),
                                  .writes = evhttp_request_get_command(request) == EVHTTP_REQ_POST,
                                  .body_size =
                                      evbuffer_get_length(evhttp_request_get_input_buffer(request)),
                                  .link.data = exchange};
    return exchange;
}

struct exchange *exchange_branch(const struct exchange *exchange, size_t body_size)
{
    struct arena *arena = arena_new(body_size);
    struct exchange *branch = arena_copy(arena, exchange, sizeof *exchange);
    branch->arena = arena;
    branch->arrived_at = g_get_real_time();
    branch->started = g_get_monotonic_time();
    branch->body_size = body_size;
    branch->counted_bytes = 0; /* it is not admitted on its own */
    return branch;
}

bool exchange_take_parameters(const struct exchange *exchange, take_parameter_fn *take,
                              void *context, struct complaint *complaint)
{
    const char *text = evhttp_uri_get_query(evhttp_request_get_evhttp_uri(exchange->request));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GUriParamsIter each;
    g_uri_params_iter_init(&each, text == NULL ? "" : text, -1, "&", G_URI_PARAMS_WWW_FORM);
    for (;;) {
        g_autofree char *name = NULL;
        g_autofree char *value = NULL;
        g_autoptr(GError) error = NULL;
        if (!g_uri_params_iter_next(&each, &name, &value, &error))
            return error == NULL || complain(complaint, QUERY_MALFORMED, NULL, NULL);
        if (!g_hash_table_add(seen, g_strdup(name)))
            return complain(complaint, FIELD_REPEATED, name, NULL);
        if (!take(context, name, value, complaint))
            return false;
    }
}

struct reader exchange_reader(const struct exchange *exchange, struct complaint *complaint)
{
    return (struct reader){exchange->arena, exchange->caller.conventions, complaint};
}

bool exchange_read_parameter(const struct exchange *exchange, const struct term *term, char *text,
                             struct value *value, struct complaint *complaint)
{
    if (term->type == TERM_TIME && strchr(text, 'T') != NULL)
        g_strdelimit(text, " ", '+'); /* an offset's plus sign, if it was not escaped */
    struct reader reader = exchange_reader(exchange, complaint);
    return value_from_text(&reader, term, term->name, text, strlen(text), value);
}

bool exchange_header_names(const struct exchange *exchange, const char *name,
                           const char *media_type)
{
    const char *value =
        evhttp_find_header(evhttp_request_get_input_headers(exchange->request), name);
    return value != NULL && strcasestr(value, media_type) != NULL;
}

/* The bytes are freed at once, since the request may then wait long for its outcome. */
json_t *exchange_take_body(struct exchange *exchange, struct complaint *complaint)
{
    struct evbuffer *bytes = evhttp_request_get_input_buffer(exchange->request);
    size_t size = evbuffer_get_length(bytes);
    json_t *json = request_parse((const char *)evbuffer_pullup(bytes, -1), size, complaint);
    evbuffer_drain(bytes, size);
    return json;
}

void exchange_add_header(struct exchange *exchange, const char *name, const char *value)
{
    evhttp_add_header(evhttp_request_get_output_headers(exchange->request), name, value);
}

struct answer_format exchange_answer_format(const struct exchange *exchange)
{
    return (struct answer_format){exchange->arena, exchange->headers.language,
                                  exchange->caller.conventions.currency_digits};
}

void exchange_enter_station(const struct exchange *exchange, struct db *db)
{
    DB_QUEUE(db, SQL_ENTER_STATION, db_int_param(exchange->caller.station));
}

void exchange_respond(struct exchange *exchange, struct verdict verdict, const GString *body)
{
    bool refused = verdict.status >= 400;
    exchange_add_header(exchange, "Content-Type",
                        refused ? "application/problem+json" : "application/json");
    if (refused)
        exchange_add_header(exchange, "Content-Language",
                            exchange->headers.language == LANGUAGE_ARABIC ? "ar" : "en");
    if (!exchange->writes)
        exchange_add_header(exchange, "Cache-Control", "no-store");
    if (verdict.status == 401)
        exchange_add_header(exchange, "WWW-Authenticate", "Bearer");
    if (verdict_says_retry(verdict) && verdict.problem != RATE_LIMITED) /* which says its own */
        exchange_add_header(exchange, "Retry-After", RETRY_AFTER_S);
    if (verdict.problem == HTTP_MALFORMED) /* what follows on the wire cannot be trusted */
        exchange_add_header(exchange, "Connection", "close");

    exchange_send(exchange, verdict, body->str, body->len);
}

void exchange_send(struct exchange *exchange, struct verdict verdict, const char *body, size_t size)
{
    evbuffer_add(evhttp_request_get_output_buffer(exchange->request), body, size);
    server_respond(exchange->ingress->server, exchange->request, verdict.status);
    exchange_end(exchange, verdict);
}

void exchange_end(struct exchange *exchange, struct verdict verdict)
{
    metrics_response(verdict.status, verdict.problem, g_get_monotonic_time() - exchange->started);
    admission_leave(exchange);
    arena_unref(exchange->arena);
}

void exchange_complain(struct exchange *exchange, const struct complaint *complaint)
{
    g_autoptr(GString) body = g_string_sized_new(255);
    exchange_respond(exchange, answer_complaint(body, complaint, exchange->headers.language), body);
}

void exchange_refuse(struct exchange *exchange, enum problem problem)
{
    exchange_complain(exchange, &(struct complaint){.problem = problem});
}

void exchange_fail(struct exchange *exchange, const struct db_fault *fault)
{
    bool ours = fault->kind == DB_BAD_DATA || fault->kind == DB_DEPLOYMENT;
    log_line(ours ? LOG_LEVEL_ERROR : LOG_LEVEL_WARNING, "a read failed", "sqlstate",
             fault->sqlstate, "cause", fault->message, NULL);
    exchange_refuse(exchange, ours ? INTERNAL_ERROR : DATABASE_UNAVAILABLE);
}
