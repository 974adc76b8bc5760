/* The part of the schema that no migration holds: the features' SQL functions, and all that follows
 * from their tables.def and labels.def. Each script may be run any number of times. The caller
 * frees each result. */
#pragma once

/* Makes the enum of each label set that a table stores, and adds the words that it lacks. It must
 * be committed before anything uses a new word. */
char *definitions_of_labels(void);

/* The functions; each table's security, grants and guard; what the ledger accepts; and a rebuild of
 * any index whose functions have changed. Run it after the migrations. */
char *definitions_after_migrations(void);

/* Of both scripts. */
char *definitions_checksum(void);
