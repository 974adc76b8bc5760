/* A request's target, with its path and query, on the first line; then its headers. */
#include "fuzz.h"

#include "api/path.h"
#include "api/read_routes.h"
#include "ingress/http/exchange.h"
#include "ingress/http/gzip.h"

#include <event2/http.h>
#include <event2/http_struct.h>

static void check_match(const char *pattern, const char *path)
{
    struct id id;
    if (!path_match(pattern, path, &id))
        return;
    g_autofree char *filled = path_fill(pattern, id);
    HOLDS(g_ascii_strcasecmp(filled, path) == 0);
}

static void check_path(const char *path)
{
    struct id id;
    const struct operation *operation = operation_at(path, &id);
    if (operation != NULL)
        check_match(operation->path, path);
    for (const struct read_route *route = read_routes(); route->path != NULL; route++)
        check_match(route->path, path);
}

/* What is bound to a query must be text that PostgreSQL takes. */
static bool take_parameter(void *exchange, const char *name, char *text,
                           struct complaint *complaint)
{
    const struct term *term = term_named(name);
    if (term == NULL)
        return complain(complaint, FIELD_UNKNOWN, name, NULL);
    struct value value;
    if (!exchange_read_parameter(exchange, term, text, &value, complaint))
        return false;
    HOLDS(g_utf8_validate(value.text, -1, NULL));
    return true;
}

static void check_headers(const struct evkeyvalq *list)
{
    struct headers headers;
    enum problem problem = headers_read(list, &headers);
    bool framed_twice = evhttp_find_header(list, "Content-Length") != NULL &&
                        evhttp_find_header(list, "Transfer-Encoding") != NULL;
    HOLDS(!framed_twice || problem == HTTP_MALFORMED);
    HOLDS(headers.wait_s >= -1 && headers.language < LANGUAGE_COUNT);
    HOLDS(headers.token == NULL || evhttp_find_header(list, "Authorization") != NULL);
    struct id key;
    if (key_parse(headers.idempotency_key, &key) == PROBLEM_NONE)
        HOLDS(id_is_set(key) && strcasestr(headers.idempotency_key, id_text(key).text) != NULL);
    gzip_is_accepted(evhttp_find_header(list, "Accept-Encoding"));
}

void fuzz(struct input *input)
{
    struct evhttp_request *request = evhttp_request_new(NULL, NULL);
    request->uri_elems = evhttp_uri_parse_with_flags(next_line(input), EVHTTP_URI_NONCONFORMANT);
    while (input->size > 0) {
        g_auto(GStrv) parts = g_strsplit(next_line(input), ":", 2);
        if (g_strv_length(parts) == 2)
            evhttp_add_header(request->input_headers, parts[0], g_strstrip(parts[1]));
    }
    check_headers(request->input_headers);

    struct exchange exchange = {
        .request = request, .arena = input->arena, .caller.conventions = input->reader.conventions};
    if (request->uri_elems != NULL) {
        check_path(evhttp_uri_get_path(request->uri_elems));
        if (!exchange_take_parameters(&exchange, take_parameter, &exchange,
                                      input->reader.complaint))
            check_complaint(input->reader.complaint);
    }
    evhttp_request_free(request);
}
