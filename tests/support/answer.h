/* An HTTP answer, and assertions on it that show the request and the answer when they fail.
 * Each assertion returns its answer, so that they nest. */
#pragma once

#include "support/story.h"

#include <jansson.h>

struct answer {
    const char *request; /* in words, for failures */
    const char *key;     /* the request's Idempotency-Key */
    int status;          /* 0 when none came; `body` then says why */
    const char *headers;
    const char *body;
    json_t *json; /* NULL unless the body is JSON */
};

/* Sets `body`, and `json` from it. */
void answer_set_body(struct answer *answer, const char *body);

/* The value at a path such as "items.0.amount", or NULL. */
json_t *json_at(json_t *root, const char *path);
/* The same as text: a string as it is, anything else as JSON ("3", "null"), NULL if absent. */
const char *json_field(json_t *root, const char *path);
const char *field(const struct answer *answer, const char *path);
/* NULL if absent. */
const char *header(const struct answer *answer, const char *name);
bool is_replay(const struct answer *answer);
/* One result of a /v1/sync, as if it had been answered alone. */
const struct answer *result_of(const struct answer *upload, size_t index);

_Noreturn void answer_fail(const struct answer *answer, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

const struct answer *assert_status(const struct answer *answer, int status);
/* A whole problem document: this status and code, a detail, and the action for that status. */
const struct answer *assert_problem(const struct answer *answer, int status, const char *code);
/* `expected` is NULL for a field or header that must be absent. */
const struct answer *assert_field(const struct answer *answer, const char *path,
                                  const char *expected);
const struct answer *assert_header(const struct answer *answer, const char *name,
                                   const char *expected);
/* The same status and body as `first`, marked as a replay. */
const struct answer *assert_replay_of(const struct answer *answer, const struct answer *first);

#define assert_status(...) HERE(assert_status(__VA_ARGS__))
#define assert_problem(...) HERE(assert_problem(__VA_ARGS__))
#define assert_field(...) HERE(assert_field(__VA_ARGS__))
#define assert_header(...) HERE(assert_header(__VA_ARGS__))
#define assert_replay_of(...) HERE(assert_replay_of(__VA_ARGS__))
#define assert_applied(...) assert_status(__VA_ARGS__, 201)
