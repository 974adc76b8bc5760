#include "db/migrations.h"

#include "migrations.sql.h"

#define AS_MIGRATION(name, sql) {name, sql},

const struct migration migrations[] = {SQL_FILES(AS_MIGRATION)};
const size_t migration_count = sizeof migrations / sizeof *migrations;
