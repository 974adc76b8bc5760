#include "ingress/http/server.h"

#include "base/log.h"
#include "base/times.h"
#include "http/status.h"
#include "ingress/http/bounds.h"
#include "ingress/http/tls.h"
#include "service/listener.h"
#include "service/service.h"
#include "service/timer.h"

#include <event2/bufferevent_ssl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

/* How much of an answer the kernel may buffer. By default it would keep megabytes for a client that
 * never reads. */
enum {
    MOST_UNSENT_BYTES = 65536
};

struct server {
    struct part *part;
    struct evhttp *http;
    struct evhttp_bound_socket *port; /* NULL once draining */
    struct connections *connections;
    struct timer *sweep_timer;
    struct tls *tls; /* NULL for clear text */
    size_t unanswered;
    void (*handle)(struct evhttp_request *request, void *context);
    void *context;
};

static struct bufferevent *open_stream(struct event_base *loop, void *pointer)
{
    struct server *server = pointer;
    struct bufferevent *stream =
        server->tls == NULL
            ? bufferevent_socket_new(loop, -1, BEV_OPT_CLOSE_ON_FREE)
            : bufferevent_openssl_socket_new(loop, -1, tls_session(server->tls),
                                             BUFFEREVENT_SSL_ACCEPTING, BEV_OPT_CLOSE_ON_FREE);
    if (stream == NULL) /* given NULL, evhttp would serve clear text on the TLS port */
        g_error("no memory for a connection");
    connections_watch(server->connections, stream);
    if (server->tls != NULL && connections_are_crowded(server->connections))
        evconnlistener_disable(evhttp_bound_socket_get_listener(server->port));
    return stream;
}

static void on_request(struct evhttp_request *request, void *pointer)
{
    struct server *server = pointer;
    server->unanswered++;
    connections_begin_request(server->connections, request);
    server->handle(request, server->context);
}

size_t server_assign(struct server *server, struct evhttp_request *request, int32_t station)
{
    return connections_assign(server->connections, request, station);
}

void server_respond(struct server *server, struct evhttp_request *request, int status)
{
    if (service_is_draining())
        evhttp_add_header(evhttp_request_get_output_headers(request), "Connection", "close");
    connections_begin_response(server->connections, request);
    evhttp_send_reply(request, status, status_phrase(status), NULL);
    server->unanswered--;
}

void server_end_stream(struct server *server, struct evhttp_request *request, bool whole)
{
    struct evhttp_connection *connection = evhttp_request_get_connection(request);
    server->unanswered--;
    if (!whole && connection != NULL) {
        /* By a reset, since to an HTTP/1.0 proxy a plain close is the body's end. */
        setsockopt(bufferevent_getfd(evhttp_connection_get_bufferevent(connection)), SOL_SOCKET,
                   SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
        evhttp_connection_free(connection); /* and its request */
        return;
    }
    connections_begin_response(server->connections, request);
    evhttp_send_reply_end(request);
}

/* Out of descriptors, the listener would spin. The next sweep enables it again. */
static void pause_listener(struct evconnlistener *listener, G_GNUC_UNUSED void *http)
{
    log_warning("cannot accept a connection", "cause", g_strerror(errno));
    evconnlistener_disable(listener);
}

static void sweep(void *pointer)
{
    struct server *server = pointer;
    size_t open = connections_sweep(server->connections);
    if (server->port != NULL && !connections_are_crowded(server->connections))
        evconnlistener_enable(evhttp_bound_socket_get_listener(server->port));
    else if (server->port == NULL && open == 0 && server->unanswered == 0)
        part_drained(server->part);
}

static void stop_accepting(void *pointer)
{
    struct server *server = pointer;
    evhttp_del_accept_socket(server->http, g_steal_pointer(&server->port));
}

struct server *server_new(void (*handle)(struct evhttp_request *request, void *context),
                          void *context)
{
    struct server *server = g_new(struct server, 1);
    *server = (struct server){.part = service_add_part(stop_accepting, server),
                              .http = evhttp_new(service_loop()),
                              .connections = connections_new(),
                              .sweep_timer = timer_every(250 * MILLISECOND, sweep, server),
                              .tls = tls_new(),
                              .handle = handle,
                              .context = context};
    /* The router answers 405 to most of these. HEAD stays out: evhttp would read its body as the
     * next request. */
    evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET | EVHTTP_REQ_POST | EVHTTP_REQ_PUT |
                                                 EVHTTP_REQ_PATCH | EVHTTP_REQ_DELETE |
                                                 EVHTTP_REQ_OPTIONS);
    evhttp_set_max_headers_size(server->http, LARGEST_HEADERS);
    evhttp_set_max_body_size(server->http, LARGEST_UPLOAD);
    evhttp_set_bevcb(server->http, open_stream, server);
    evhttp_set_gencb(server->http, on_request, server);

    struct evconnlistener *listener = listener_open(SETTING_LISTEN);
    setsockopt(evconnlistener_get_fd(listener), IPPROTO_TCP, TCP_NOTSENT_LOWAT,
               &(int){MOST_UNSENT_BYTES}, sizeof(int));
    evconnlistener_set_error_cb(listener, pause_listener);
    server->port = evhttp_bind_listener(server->http, listener);
    part_set_ready(server->part, true);
    return server;
}

void server_free(struct server *server)
{
    evhttp_free(server->http);
    connections_free(server->connections);
    timer_free(server->sweep_timer);
    g_clear_pointer(&server->tls, tls_free);
    g_free(server);
}
