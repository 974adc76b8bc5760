/* The API's port, with TLS if it is set up. It drains until every request has its answer. Loop
 * thread only. */
#pragma once

#include "ingress/http/connections.h"

struct server;

/* `handle` must answer each request exactly once, with server_respond. */
struct server *server_new(void (*handle)(struct evhttp_request *request, void *context),
                          void *context);
void server_free(struct server *server);

/* See connections_assign. */
size_t server_assign(struct server *server, struct evhttp_request *request, int32_t station);

/* Sends the request's output headers and buffer. The request must not be touched afterwards. */
void server_respond(struct server *server, struct evhttp_request *request, int status);
/* The same for a reply that was sent in chunks. Unless it is `whole`, the connection is closed. */
void server_end_stream(struct server *server, struct evhttp_request *request, bool whole);
