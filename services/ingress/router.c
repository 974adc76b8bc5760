#include "ingress/router.h"

#include "api/path.h"
#include "ingress/callers.h"
#include "ingress/changes.h"
#include "ingress/console.h"
#include "ingress/notices.h"
#include "ingress/reads.h"
#include "ingress/receipts.h"
#include "ingress/writes.h"

static bool find_write(struct exchange *exchange, const char *path)
{
    exchange->route = operation_at(path, &exchange->path_id);
    exchange->serve = exchange->route != NULL ? serve_write : serve_sync;
    return exchange->route != NULL || g_str_equal(path, "/v1/sync");
}

static bool find_read(struct exchange *exchange, const char *path)
{
    if (g_str_equal(path, "/v1/changes")) {
        exchange->serve = serve_changes;
        return true;
    }
    exchange->route = reads_route_at(exchange->ingress->reads, path, &exchange->path_id);
    exchange->serve = exchange->route != NULL ? serve_read : serve_receipt;
    return exchange->route != NULL || path_match("/v1/operations/{id}", path, &exchange->path_id);
}

static enum problem find_route(struct exchange *exchange, enum evhttp_cmd_type method,
                               const char *path)
{
    if ((method == EVHTTP_REQ_POST && find_write(exchange, path)) ||
        (method == EVHTTP_REQ_GET && find_read(exchange, path)))
        return PROBLEM_NONE;

    bool writes = find_write(exchange, path);
    bool reads = find_read(exchange, path);
    if (!writes && !reads)
        return ROUTE_NOT_FOUND;
    exchange_add_header(exchange, "Allow", !reads ? "POST" : writes ? "GET, POST" : "GET");
    return METHOD_NOT_ALLOWED;
}

/* The routes that take no token. MoMo calls back by PUT or by POST. */
static bool serve_openly(struct exchange *exchange, enum evhttp_cmd_type method, const char *path)
{
    if (method == EVHTTP_REQ_GET)
        return serve_console(exchange, path);
    if ((method != EVHTTP_REQ_POST && method != EVHTTP_REQ_PUT) ||
        !path_match(NOTICE_PATH, path, &exchange->path_id))
        return false;
    serve_notice(exchange);
    return true;
}

void route_request(struct evhttp_request *request, void *ingress)
{
    struct exchange *exchange = exchange_new(ingress, request);
    enum evhttp_cmd_type method = evhttp_request_get_command(request);
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    enum problem problem =
        headers_read(evhttp_request_get_input_headers(request), &exchange->headers);
    if (problem == PROBLEM_NONE && path == NULL)
        problem = ROUTE_NOT_FOUND;
    if (problem == PROBLEM_NONE && serve_openly(exchange, method, path))
        return;
    if (problem == PROBLEM_NONE)
        problem = find_route(exchange, method, path);
    if (problem == PROBLEM_NONE)
        callers_admit(exchange->ingress->callers, exchange);
    else
        exchange_refuse(exchange, problem);
}
