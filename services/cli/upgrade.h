/* A recovery decides each lost command again, and a program has only its own release's rules. So
 * the release that committed them should recover them, before the schema moves on. */
#pragma once

#include "cli/cli.h"

/* Call it in the migration's transaction, before any change to a schema of `version`. If that
 * schema's release has commands to recover, it says how and exits, unless `recover_afterwards`.
 * Gives whether this release must recover any, and then has marked the database so. */
bool check_for_losses(struct db *db, size_t version, bool recover_afterwards);
