/* Answers that go straight into a connection's output, for a request that reached no handler. */
#pragma once

#include "api/problems.h"

#include <event2/buffer.h>

/* A whole response that ends the connection. The headers may never have been read, so it is in
 * English. */
void rebuff(struct evbuffer *output, enum problem problem, size_t largest_body);

/* For when evhttp has written with no handler involved: "100 Continue", which stays, or an error
 * page, which is taken back. It has not left, since nothing is written until the loop polls again.
 */
enum problem withdraw_library_error(struct evbuffer *output);
