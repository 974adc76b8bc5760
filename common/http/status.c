#include "http/status.h"

#include <glib.h>
#include <stdbool.h>

const char *status_phrase(int status)
{
    static const char *const phrases[] = {
        [200] = "OK",
        [201] = "Created",
        [202] = "Accepted",
        [302] = "Found",
        [304] = "Not Modified",
        [400] = "Bad Request",
        [401] = "Unauthorized",
        [403] = "Forbidden",
        [404] = "Not Found",
        [405] = "Method Not Allowed",
        [408] = "Request Timeout",
        [409] = "Conflict",
        [410] = "Gone",
        [413] = "Content Too Large",
        [415] = "Unsupported Media Type",
        [422] = "Unprocessable Content",
        [429] = "Too Many Requests",
        [500] = "Internal Server Error",
        [501] = "Not Implemented",
        [503] = "Service Unavailable",
    };
    bool known = (size_t)status < G_N_ELEMENTS(phrases) && phrases[status] != NULL;
    return known ? phrases[status] : "Error";
}
