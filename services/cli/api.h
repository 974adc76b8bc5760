/* The API at SANAD_URL, as the member whose token is SANAD_TOKEN. Calls block. */
#pragma once

#include "api/values.h"

#include <stdio.h>

struct call {
    const char *path;
    GBytes *sheet;   /* makes it a POST */
    const char *key; /* its Idempotency-Key, if it takes one */
    FILE *out;       /* takes the body of a success */
    /* Gets each line of the answer but the last. */
    void (*progress)(const json_t *line);
};

/* The answer, or NULL if it went to `out`. Getting none is a problem like any other. It tries again
 * a few times while the action is "retry". The caller frees it. */
json_t *api_call(struct call call);

/* Says what the problem is and exits, if the answer is one. */
void exit_if_problem(const json_t *answer);

/* Appends `name=value` to a path, unless the value is NULL. */
void add_parameter(GString *path, const char *name, const char *value);

/* A member of an object: "" and 0 for one that is absent or null. */
const char *text_at(const json_t *object, const char *name);
long long count_at(const json_t *object, const char *name);
