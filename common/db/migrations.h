/* The files of deploy/migrations, in order. A schema's version is how many it has applied. */
#pragma once

#include <stddef.h>

struct migration {
    const char *name;
    const char *sql;
};

extern const struct migration migrations[];
extern const size_t migration_count;
