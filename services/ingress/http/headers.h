/* What a request's headers ask for. Pure. */
#pragma once

#include "api/problems.h"
#include "base/id.h"

#include <event2/keyvalq_struct.h>

/* Texts are borrowed, and NULL when absent. */
struct headers {
    const char *token;
    const char *idempotency_key;
    enum language language;
    bool respond_async;
    int wait_s; /* -1 when not asked */
};

/* Refuses whatever a proxy in front might frame differently, and encodings that we do not read. */
enum problem headers_read(const struct evkeyvalq *list, struct headers *headers);

/* A UUID, bare or in double quotes. */
enum problem key_parse(const char *text, struct id *key);
