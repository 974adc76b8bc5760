#include "ingress/connections.h"

#include "base/decimal.h"
#include "base/settings.h"
#include "base/times.h"
#include "ingress/answers.h"
#include "ingress/bounds.h"
#include "service/service.h"
#include "service/timer.h"

#include <event2/buffer.h>
#include <sys/resource.h>
#include <sys/socket.h>

/* Bodies are buffered before anyone is authenticated, so all of them together have a limit. */
#define MOST_BUFFERED ((size_t)96 * 1024 * 1024)
/* Closing at once would reset a client that is still sending, and it would not see why. */
#define LINGER (2 * SECOND)
#define DRAIN_GRACE (5 * SECOND)

/* Descriptors kept for PostgreSQL and Kafka, and for connections that are being turned away. */
enum {
    OTHER_DESCRIPTORS = 128,
    MOST_TURNED_AWAY = 128
};

enum phase {
    IDLE,
    RECEIVING,
    HANDLING,
    RESPONDING,
    LINGERING
};

struct connection {
    struct connections *all;
    struct bufferevent *stream;
    struct evhttp_connection *http;
    struct evbuffer_cb_entry *input_watch, *output_watch;
    struct timer *check; /* for what must not be done from inside evhttp's own callbacks */
    enum phase phase;
    int64_t since;
    size_t buffered;
    size_t largest_body;
    bool sized; /* by the first line of the request that is arriving */
    GList link;
};

struct connections {
    GHashTable *by_http;
    GQueue list;
    size_t most, buffered;
    int64_t timeouts[LINGERING + 1];
};

/* Takes all the descriptors that the system allows. */
static size_t most_connections(void)
{
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    const rlim_t reserved = OTHER_DESCRIPTORS + MOST_TURNED_AWAY;
    return MIN((rlim_t)setting_number(SETTING_MAX_CONNECTIONS),
               MAX(descriptors.rlim_cur, 2 * reserved) - reserved);
}

struct connections *connections_new(void)
{
    int64_t request_timeout = setting_number(SETTING_REQUEST_TIMEOUT_S) * SECOND;
    struct connections *all = g_new(struct connections, 1);
    *all = (struct connections){
        .by_http = g_hash_table_new(NULL, NULL),
        .most = most_connections(),
        .timeouts = {[IDLE] = setting_number(SETTING_IDLE_TIMEOUT_S) * SECOND,
                     [RECEIVING] = request_timeout,
                     [HANDLING] = INT64_MAX, /* each handler has its own */
                     [RESPONDING] = request_timeout,
                     [LINGERING] = LINGER},
    };
    return all;
}

void connections_free(struct connections *connections)
{
    g_hash_table_unref(connections->by_http);
    g_free(connections);
}

static void enter(struct connection *connection, enum phase phase)
{
    connection->phase = phase;
    connection->since = g_get_monotonic_time();
    if (phase == IDLE || phase == LINGERING) {
        connection->all->buffered -= connection->buffered;
        connection->buffered = 0;
        connection->sized = false;
    }
}

static void forget(G_GNUC_UNUSED struct evhttp_connection *http, void *pointer)
{
    struct connection *connection = pointer;
    struct connections *all = connection->all;
    enter(connection, IDLE);
    g_hash_table_remove(all->by_http, connection->http);
    g_queue_unlink(&all->list, &connection->link);
    metric_set(METRIC_connections, all->list.length);
    evbuffer_remove_cb_entry(bufferevent_get_input(connection->stream), connection->input_watch);
    evbuffer_remove_cb_entry(bufferevent_get_output(connection->stream), connection->output_watch);
    bufferevent_decref(connection->stream);
    timer_free(connection->check);
    g_free(connection);
}

static void discard_input(struct bufferevent *stream, G_GNUC_UNUSED void *connection)
{
    struct evbuffer *input = bufferevent_get_input(stream);
    evbuffer_drain(input, evbuffer_get_length(input));
}

static void end_output(struct bufferevent *stream, G_GNUC_UNUSED void *connection)
{
    shutdown(bufferevent_getfd(stream), SHUT_WR);
}

static void close_on_end(G_GNUC_UNUSED struct bufferevent *stream, short what, void *connection)
{
    if (what != BEV_EVENT_CONNECTED) /* which only says that a TLS handshake is done */
        evhttp_connection_free(((struct connection *)connection)->http);
}

/* Takes the stream over from evhttp, answers, and lingers. The headers may never have been read, so
 * the answer is in English. */
static void turn_away(struct connection *connection, enum problem problem)
{
    struct complaint complaint;
    complain(&complaint, problem, NULL, decimal_fixed((int64_t)connection->largest_body, 0).text);
    g_autoptr(GString) body = g_string_new(NULL);
    struct verdict verdict = answer_complaint(body, &complaint, LANGUAGE_ENGLISH);
    metrics_response(verdict.status, problem, 0);

    enter(connection, LINGERING);
    bufferevent_setcb(connection->stream, discard_input, end_output, close_on_end, connection);
    discard_input(connection->stream, connection);
    evbuffer_add_printf(bufferevent_get_output(connection->stream),
                        "HTTP/1.1 %d %s\r\nContent-Type: application/problem+json\r\n"
                        "Content-Length: %zu\r\nConnection: close\r\n%s\r\n%s",
                        verdict.status, status_phrase(verdict.status), body->len,
                        verdict_says_retry(verdict) ? "Retry-After: " RETRY_AFTER_S "\r\n" : "",
                        body->str);
    bufferevent_enable(connection->stream, EV_READ | EV_WRITE);
}

/* evhttp has written something with no handler involved: "100 Continue", or an error page that has
 * not left yet, since nothing is written until the loop polls again. */
static void replace_library_error(struct connection *connection)
{
    struct evbuffer *output = bufferevent_get_output(connection->stream);
    char start[sizeof "HTTP/1.1 200"] = "";
    const char *status = start + strlen("HTTP/1.1 ");
    evbuffer_unfreeze(output, true);
    evbuffer_copyout(output, start, sizeof start - 1);
    if (*status < '4')
        return;
    evbuffer_drain(output, evbuffer_get_length(output));
    turn_away(connection, g_str_equal(status, "413")   ? BODY_TOO_LARGE
                          : g_str_equal(status, "501") ? METHOD_NOT_IMPLEMENTED
                                                       : HTTP_MALFORMED);
}

/* By now evhttp has made its connection, and passes it to the stream's callbacks. */
static void adopt(struct connection *connection)
{
    struct connections *all = connection->all;
    void *http = NULL;
    bufferevent_getcb(connection->stream, NULL, NULL, NULL, &http);
    connection->http = http;
    if (http == NULL) {
        forget(NULL, connection);
        return;
    }
    g_hash_table_insert(all->by_http, http, connection);
    evhttp_connection_set_closecb(http, forget, connection);
    evhttp_connection_set_max_body_size(http, (ev_ssize_t)connection->largest_body);
    if (g_hash_table_size(all->by_http) > all->most + MOST_TURNED_AWAY)
        evhttp_connection_free(http);
    else if (g_hash_table_size(all->by_http) > all->most)
        turn_away(connection, OVERLOADED);
}

static bool is_over_budget(const struct connection *connection)
{
    return connection->all->buffered > MOST_BUFFERED && connection->buffered > LARGEST_HEADERS;
}

/* Chunks' sizes and extensions count against none of evhttp's limits. */
static bool is_endless(const struct connection *connection)
{
    return connection->buffered > connection->largest_body + LARGEST_UPLOAD;
}

static void check(void *pointer)
{
    struct connection *connection = pointer;
    if (connection->http == NULL)
        adopt(connection);
    else if (connection->phase > RECEIVING)
        return;
    else if (evbuffer_get_length(bufferevent_get_output(connection->stream)) > 0)
        replace_library_error(connection);
    else if (is_endless(connection) || is_over_budget(connection))
        turn_away(connection, is_endless(connection) ? BODY_TOO_LARGE : OVERLOADED);
}

static void allow_body(struct connection *connection, size_t largest)
{
    connection->largest_body = largest;
    bufferevent_setwatermark(connection->stream, EV_READ, 0, largest + 2 * (size_t)LARGEST_UPLOAD);
    if (connection->http != NULL)
        evhttp_connection_set_max_body_size(connection->http, (ev_ssize_t)largest);
}

/* evhttp has no hook between the headers and the body, but it leaves the first line in the buffer
 * until that is whole. Only a statement that is a sheet has a query. The router checks again. */
static void size_request(struct connection *connection, struct evbuffer *input)
{
    char start[sizeof "POST /v1/statements?"] = "";
    connection->sized = evbuffer_copyout(input, start, sizeof start - 1) == sizeof start - 1;
    bool is_sheet =
        g_str_has_prefix(start, "POST /v1/imports/") || g_str_equal(start, "POST /v1/statements?");
    size_t largest = is_sheet ? LARGEST_SHEET : LARGEST_UPLOAD;
    if (largest != connection->largest_body)
        allow_body(connection, largest);
}

static void on_input(struct evbuffer *input, const struct evbuffer_cb_info *change, void *pointer)
{
    struct connection *connection = pointer;
    if (change->n_added == 0 || connection->phase == LINGERING)
        return;
    if (connection->phase == IDLE)
        enter(connection, RECEIVING);
    if (connection->phase == RECEIVING && !connection->sized)
        size_request(connection, input);
    connection->buffered += change->n_added;
    connection->all->buffered += change->n_added;
    if (is_endless(connection) || is_over_budget(connection))
        timer_after(connection->check, 0);
}

static void on_output(G_GNUC_UNUSED struct evbuffer *output, const struct evbuffer_cb_info *change,
                      void *pointer)
{
    struct connection *connection = pointer;
    if (change->n_added > 0 && connection->phase <= RECEIVING)
        timer_after(connection->check, 0);
}

void connections_watch(struct connections *connections, struct bufferevent *stream)
{
    struct connection *connection = g_new(struct connection, 1);
    *connection = (struct connection){
        .all = connections,
        .stream = stream,
        .input_watch = evbuffer_add_cb(bufferevent_get_input(stream), on_input, connection),
        .output_watch = evbuffer_add_cb(bufferevent_get_output(stream), on_output, connection),
        .check = timer_new(check, connection),
        .link.data = connection,
    };
    enter(connection, IDLE);
    bufferevent_incref(stream);
    allow_body(connection, LARGEST_UPLOAD);
    g_queue_push_tail_link(&connections->list, &connection->link);
    metric_set(METRIC_connections, connections->list.length);
    timer_after(connection->check, 0);
}

/* NULL once the client has gone. */
static struct connection *connection_of(struct connections *connections,
                                        struct evhttp_request *request)
{
    struct evhttp_connection *http = evhttp_request_get_connection(request);
    return http == NULL ? NULL : g_hash_table_lookup(connections->by_http, http);
}

void connections_begin_request(struct connections *connections, struct evhttp_request *request)
{
    connection_of(connections, request)->phase = HANDLING;
}

static void end_response(G_GNUC_UNUSED struct evhttp_request *request, void *connection)
{
    enter(connection, IDLE);
}

void connections_begin_response(struct connections *connections, struct evhttp_request *request)
{
    struct connection *connection = connection_of(connections, request);
    if (connection == NULL)
        return;
    enter(connection, RESPONDING);
    evhttp_request_set_on_complete_cb(request, end_response, connection);
}

static int64_t timeout_of(const struct connection *connection)
{
    int64_t timeout = connection->all->timeouts[connection->phase];
    if (!service_is_draining() || connection->phase == HANDLING)
        return timeout;
    /* A connection that was used a moment ago may have its next request on the way. */
    return MIN(timeout, connection->phase == IDLE ? 100 * MILLISECOND : DRAIN_GRACE);
}

size_t connections_sweep(struct connections *connections)
{
    int64_t now = g_get_monotonic_time();
    for (GList *link = connections->list.head; link != NULL;) {
        struct connection *connection = link->data;
        link = link->next;
        if (connection->http == NULL || now - connection->since <= timeout_of(connection))
            continue;
        if (connection->phase == RECEIVING)
            turn_away(connection, REQUEST_TIMEOUT);
        else
            evhttp_connection_free(connection->http);
    }
    return connections->list.length;
}
