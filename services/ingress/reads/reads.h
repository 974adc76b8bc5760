/* Serves the routes of api/read_routes.h. */
#pragma once

#include "ingress/http/exchange.h"

struct reads;

struct reads *reads_new(void);
void reads_free(struct reads *reads);

/* The route for an exchange that serve_read is to serve, or NULL. */
const void *reads_route_at(const struct reads *reads, const char *path, struct id *path_id);
void serve_read(struct exchange *exchange);
