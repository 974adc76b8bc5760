#include "ingress/http/router.h"

#include "api/path.h"
#include "ingress/auth/authenticator.h"
#include "ingress/commands/notices.h"
#include "ingress/commands/writes.h"
#include "ingress/http/bounds.h"
#include "ingress/http/console.h"
#include "ingress/reads/changes.h"
#include "ingress/reads/journal.h"
#include "ingress/reads/reads.h"
#include "ingress/reads/receipts.h"
#include "ingress/reads/trace.h"
#include "ingress/sheets/bank_statements.h"
#include "ingress/sheets/imports.h"

/* The routes that are neither an operation nor a row of the table of reads. */
struct own_route {
    const char *path;
    void (*serve)(struct exchange *exchange);
    const void *route;
};

static const struct own_route own_writes[] = {
    {"/v1/sync", serve_sync, NULL},
    {"/v1/imports/subscribers", serve_import, &subscribers_import},
    {"/v1/imports/readings", serve_import, &readings_import},
    {0},
};

static const struct own_route own_reads[] = {
    {"/v1/changes", serve_changes, NULL},
    {"/v1/operations/{id}", serve_receipt, NULL},
    {"/v1/trace/{id}", serve_trace, NULL},
    {"/v1/reports/journal", serve_journal, NULL},
    {0},
};

static bool find_own(struct exchange *exchange, const struct own_route *own, const char *path)
{
    while (own->path != NULL && !path_match(own->path, path, &exchange->path_id))
        own++;
    exchange->serve = own->serve;
    exchange->route = own->route;
    return own->path != NULL;
}

static bool find_write(struct exchange *exchange, const char *path)
{
    const struct operation *operation = operation_at(path, &exchange->path_id);
    if (operation == NULL)
        return find_own(exchange, own_writes, path);
    bool is_sheet = operation->kind == SANAD__COMMAND__BODY_RECONCILE &&
                    exchange_header_names(exchange, "Content-Type", "text/csv");
    exchange->route = operation;
    exchange->serve = is_sheet ? serve_bank_statement_sheet : serve_write;
    return true;
}

static bool find_read(struct exchange *exchange, const char *path)
{
    exchange->route = reads_route_at(exchange->ingress->reads, path, &exchange->path_id);
    exchange->serve = serve_read;
    return exchange->route != NULL || find_own(exchange, own_reads, path);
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
static bool serve_without_token(struct exchange *exchange, enum evhttp_cmd_type method,
                                const char *path)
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
    bool is_large = exchange->body_size > LARGEST_UPLOAD;
    if (problem == PROBLEM_NONE && !is_large && serve_without_token(exchange, method, path))
        return;
    if (problem == PROBLEM_NONE)
        problem = find_route(exchange, method, path);
    if (problem == PROBLEM_NONE && is_large && exchange->serve != serve_import &&
        exchange->serve != serve_bank_statement_sheet)
        problem = BODY_TOO_LARGE;
    if (problem == PROBLEM_NONE)
        authenticate(exchange->ingress->authenticator, exchange);
    else
        exchange_complain(exchange,
                          &(struct complaint){problem, .limit = G_STRINGIFY(LARGEST_UPLOAD)});
}
