/* Real backups of the stack's database, and what follows a restore. */
#pragma once

#include "support/harness.h"

void copy_the_files(void);
/* Leaves every service stopped, so that the workers have only their offsets to go by. */
void restore_the_files(void);

void dump(void);
/* Beside the live database, which it then replaces under the running services. */
void restore_the_dump(void);

/* A digest of every row of the books, but for when a station's row was written. */
const char *the_books(void);
/* The report of `sanad recover`, which must exit with that status. */
json_t *recover(const char *options, int status);

void await_stopped(const char *worker);
void await_going_on(const struct station *station);

/* Whose commands cannot be applied again, because nothing in Kafka tells of them. */
const struct member *unjournalled_collector(const struct station *station);
/* As a power cut may, on a lone broker. */
void delete_the_replies(void);
