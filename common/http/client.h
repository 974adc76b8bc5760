/* Calls to the outside, on the event loop, through libcurl's multi interface. A call is made once:
 * it follows no redirect and is never repeated underneath its caller. Loop thread only. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

/* Everything is copied. */
struct http_request {
    const char *url;
    const char *const *headers;  /* "Name: value", ending in NULL; or NULL */
    const char *body;            /* makes it a POST; NULL for a GET */
    const char *user, *password; /* for Basic authentication */
    int64_t timeout;             /* for the whole call: connecting, TLS and the response */
    /* If set, it is asked about each address just before connecting, and no proxy is used. */
    bool (*allows_address)(const struct sockaddr *address);
    /* Lets it use a kept connection. libcurl sends again if that turns out to be dead, so this is
     * only for a request that may arrive twice. */
    bool repeatable;
};

enum http_fate {
    HTTP_NOT_SENT,  /* it certainly did not reach the server */
    HTTP_NO_ANSWER, /* it may have, and may have been acted on */
    HTTP_ANSWERED,
};

/* Valid during the callback. */
struct http_response {
    enum http_fate fate;
    bool timed_out;
    const char *error; /* in words, unless it was answered */
    int status;
    const GString *body; /* the first 256 KiB */
    int64_t retry_after; /* as Retry-After asks, or 0 */
    int64_t duration;
    void *transfer;
};

/* NULL if the response has no such header. */
const char *http_header(const struct http_response *response, const char *name);

struct http_client;

struct http_client *http_client_new(void);
/* No call may be out. */
void http_client_free(struct http_client *client);

typedef void http_done_fn(void *context, const struct http_response *response);

/* `done` is called once, and never before this returns. */
void http_send(struct http_client *client, const struct http_request *request, http_done_fn *done,
               void *context);
