/* What evhttp 2.1 lacks: a cap on connections and on the memory they hold, a deadline for a whole
 * request, and problem documents in place of its own HTML errors. At either cap, the client that
 * has kept us waiting longest loses its connection, so slow clients starve no one. Loop thread
 * only. */
#pragma once

#include <event2/bufferevent.h>
#include <event2/http.h>
#include <stdbool.h>
#include <stdint.h>

struct connections;

/* How many may be open: the setting, or fewer if the system has too few descriptors. */
size_t connections_most(void);

struct connections *connections_new(void);
/* After the server that made them. */
void connections_free(struct connections *connections);

/* For evhttp's bufferevent callback, with the stream that it is about to return. */
void connections_watch(struct connections *connections, struct bufferevent *stream);

/* Whether so many TLS handshakes are under way that the server should stop accepting until a
 * sweep. */
bool connections_are_crowded(const struct connections *connections);

/* Call these as a request reaches the router, and just before it is answered. */
void connections_begin_request(struct connections *connections, struct evhttp_request *request);
void connections_begin_response(struct connections *connections, struct evhttp_request *request);

/* Says which station the request belongs to. From here until its answer, admission counts its
 * memory instead. Gives how much its headers and body took. */
size_t connections_assign(struct connections *connections, struct evhttp_request *request,
                          int32_t station);

/* Ends those that are past their deadline; during a drain, also those that are idle. Call it a few
 * times a second. Gives how many are left. */
size_t connections_sweep(struct connections *connections);
