/* The files of deploy/migrations, in order. A schema's version is how many it has applied. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct migration {
    const char *name;
    const char *sql;
};

extern const struct migration migrations[];
extern const size_t migration_count;

/* A number that orders releases: 1.2.3 is 1002003 and then a 1, and 1.2.3-dev the same with a 0. */
int64_t release_number(const char *version);
