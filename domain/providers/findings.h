/* A provider's answer or notice as a finding, and the command that carries it to a worker. Pure. */
#pragma once

#include "api/labels.h"
#include "base/arena.h"
#include "base/id.h"
#include "commands.pb-c.h"

#include <jansson.h>

/* Texts are borrowed, and may be NULL or anything that a provider sent. */
struct report {
    enum provider provider;
    enum finding finding;
    struct id attempt_id;
    const char *reference, *amount, *currency, *detail;

    int64_t call; /* 0 for a notice */
    enum provider_step step;
    int64_t duration, retry_after;
    bool never_resend;
    const char *breaker;

    const char *notice;
};

/* The same notice always gets the same key, so its receipt stops a repeat. A call's key depends on
 * the time too, so that no member can work it out and use it up first. */
Sanad__Command report_command(struct arena *arena, const struct report *report, int64_t now);

/* The string at a path of object keys, such as "data.object.id"; NULL if there is none. */
const char *json_text_at(const json_t *json, const char *path);
const json_t *json_value_at(const json_t *json, const char *path);
/* The nil id unless that string is a UUID. */
struct id json_id_at(const json_t *json, const char *path);
