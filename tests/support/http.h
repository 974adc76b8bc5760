/* Requests to the API, as a phone sends them. In a body given as a format, ' stands for ". */
#pragma once

#include "support/answer.h"

struct member {
    const char *id;
    const char *device_id;
    const char *token;
};

/* Only `path` is required. */
struct request {
    const struct member *as;
    const char *path;
    const char *key;
    const char *body; /* sent as it is; makes the method POST */
    const char *method;
    const char *headers[3]; /* each "Name: value" */
    const char *server;     /* SANAD_URL unless set */
    const char *trusted_certificate;
};

const struct answer *ask(struct request request);
const struct answer *get(const struct member *as, const char *path, ...) G_GNUC_PRINTF(2, 3);
/* Under a new key, which the answer remembers. */
const struct answer *post(const struct member *as, const char *path, const char *body, ...)
    G_GNUC_PRINTF(3, 4);
/* The same request, to be changed, sent later or sent again. */
struct request prepare(const struct member *as, const char *path, const char *body, ...)
    G_GNUC_PRINTF(3, 4);

struct request with_key(struct request request, const char *key);
struct request with_header(struct request request, const char *line);
struct request sent_to(struct request request, const char *server);

/* One POST /v1/sync of these requests' keys, paths and bodies. See `result_of`. */
struct request upload_of(const struct member *as, const struct request *operations, size_t count);

/* Sends requests in the background, over at most this many connections. */
struct flight *launch_all(const struct request *requests, size_t count, size_t connections);
struct flight *launch(struct request request);
/* Waits for the answers, and returns them as an array in the requests' order. */
const struct answer *land(struct flight *flight);
const struct answer *ask_all(const struct request *requests, size_t count, size_t connections);
const struct request *copies_of(struct request request, size_t count);
size_t count_status(const struct answer *answers, size_t count, int status);

/* Resends, as a phone would, while there is no answer or its action is `retry`. */
const struct answer *ask_until_settled(struct request request);
