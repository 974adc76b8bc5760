/* The kinds of load. Each composes its requests from a struct world. */
#pragma once

#include "load.h"
#include "world.h"

enum senders {
    SENDERS_PHONES,    /* many connections, one operation a request */
    SENDERS_UPLOADERS, /* fewer, each uploading UPLOAD_SIZE operations */
    SENDERS_ONE,
    SENDERS_PACED, /* as the phones, but in an open loop at 1 Y */
    SENDERS_QUIET, /* an open loop of one station's few phones, beside a flood */
    SENDERS_CROWD,
};

struct bench_case {
    const char *name;
    const char *description;
    compose_fn *compose;
    enum senders senders;
    /* If set, the case sends this many requests once, and what it measures is their replays. */
    unsigned originals;
    gboolean needs_history; /* the books are first filled to --stored payments */
};

/* Ends with an entry that has no name. */
extern const struct bench_case bench_cases[];

/* Of the first station, answered as soon as Kafka has it. */
compose_fn compose_queued_payment;

/* NULL if there is none. */
const struct bench_case *bench_case_named(const char *name);
