#include "db/migrations.h"

#include "migrations.sql.h"

#include <glib.h>

#define AS_MIGRATION(name, sql) {name, sql},

const struct migration migrations[] = {SQL_FILES(AS_MIGRATION)};
const size_t migration_count = sizeof migrations / sizeof *migrations;

int64_t release_number(const char *version)
{
    g_auto(GStrv) parts = g_strsplit(version, ".", 3);
    int64_t number = 0;
    for (char **part = parts; *part != NULL; part++)
        number = number * 1000 + g_ascii_strtoll(*part, NULL, 10);
    return number * 10 + (strchr(version, '-') == NULL);
}
