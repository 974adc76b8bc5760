/* A bad network on loopback, between phones and the stack's API. It stops when the story ends. */
#pragma once

#include "support/harness.h"

enum fault {
    FAULT_NONE,
    FAULT_DROP_REQUEST,
    FAULT_DROP_REPLY,
    FAULT_REPEAT,
    FAULT_DELAY,
    FAULT_ANSWER_500,
    FAULT_PORTAL,
    FAULT_COUNT
};

/* The requests meet the faults of `script`, which it borrows, in turn, round and round. */
struct proxy *start_proxy(const enum fault *script, size_t length);
const char *proxy_url(const struct proxy *proxy);
size_t proxy_requests(struct proxy *proxy);

/* From now on, a new connection that uploads this key is an offence. Asking about it is not. */
void proxy_forbid(struct proxy *proxy, const char *key);
size_t proxy_offences(struct proxy *proxy);
