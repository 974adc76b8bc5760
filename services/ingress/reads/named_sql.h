/* SQL whose parameters have names, like :subscriber_id. Pure. */
#pragma once

#include <glib.h>

struct named_sql {
    char *text;       /* with $1, $2, ... */
    GPtrArray *names; /* of those, in order */
};

struct named_sql named_sql_parse(const char *sql);
void named_sql_clear(struct named_sql *sql);
