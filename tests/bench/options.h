#pragma once

#include "cases.h"

struct options {
    GPtrArray *cases; /* of const struct bench_case; the caller frees the array */
    int seconds;
    int warm_up_seconds;
    int subscribers;
    int connections;
    int uploaders;
    int queued, stored;
    double yardstick; /* 0 to measure it */
    gboolean skip_verify;
};

/* Exits after --help or --check-options, and on a bad option. */
struct options options_parse(int argc, char **argv);
