/* An HTTP server on loopback, for the story's length, that remembers what it is sent. */
#pragma once

#include "support/story.h"

struct received {
    const char *uri, *body;
    const char *id, *timestamp, *signature; /* the webhook-* headers, or NULL */
};

enum {
    NEVER_ANSWER = 0
};

struct receiver *new_receiver(void);
/* For HTTPS, with one of support/certificates.h. */
struct receiver *new_tls_receiver(const char *certificate_name);
/* Such as "http://127.0.0.1:8419/orders". */
const char *receiver_url(const char *path);
int receiver_port(void);

/* From now on, for each URI that contains `part`; anything else gets 200. `header` is "Name: value"
 * or NULL. */
void answer_with(struct receiver *receiver, const char *part, int status, const char *header);

/* The requests so far whose URIs contain `part`, in the order they came, then NULL. */
const struct received *const *received_at(struct receiver *receiver, const char *part);
size_t count_received(struct receiver *receiver, const char *part);
