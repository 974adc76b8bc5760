#pragma once

#include <event2/http.h>

/* Checks a request's headers, finds its route and passes it to the authenticator. */
void route_request(struct evhttp_request *request, void *ingress);
