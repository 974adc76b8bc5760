/* The routes, and the things that they are tried on. */
#pragma once

#include "support/station.h"

enum audience {
    MANAGERS,
    MEMBERS,
};

/* A <name> in the body, and `id` for the path's {id}, stand for what that maker makes afresh. */
struct route {
    const char *path;
    enum audience audience;
    const char *id;
    const char *body; /* NULL for a read */
    /* The rule that stops those who are let in, where success would call someone outside. */
    const char *stopped_by;
};

struct maker {
    const char *name;
    const char *(*make)(const struct station *station);
    bool of_station; /* and so unknown to any other */
};

#define SIGNING_SECRET "'signing_secret':'whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3'"
/* It wants only an event that never happens here, so nothing is ever sent to it. */
#define IDLE_WEBHOOK \
    "{'url':'https://hooks.invalid/','event_types':'provider_refund.failed'," SIGNING_SECRET "}"

/* Each ends with a row of zeros. */
extern const struct route routes[];
extern const struct maker makers[];
