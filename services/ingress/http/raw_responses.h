/* Responses written straight to a connection's output, for a request that never reached the
 * router. */
#pragma once

#include "api/problems.h"

#include <event2/buffer.h>

/* A whole response that ends the connection. The headers may never have been read, so it is in
 * English. */
void write_raw_problem(struct evbuffer *output, enum problem problem, size_t largest_body);

/* For when evhttp has answered by itself. "100 Continue" stays, and gives PROBLEM_NONE. An error
 * page is removed, which is possible since nothing is written until the loop polls again. */
enum problem take_library_error(struct evbuffer *output);
