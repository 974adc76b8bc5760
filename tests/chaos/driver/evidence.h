/* What the world outside Sanad saw, as the files of tab-separated lines that the checker reads.
 * checker/evidence.sql gives their columns. */
#pragma once

#include "support/stack.h"

enum evidence {
    HISTORY,
    CHARGES,
    TEXTS,
    WEBHOOKS,
    BROKEN_RECORDS,
    EVIDENCE_FILES
};

void evidence_open(void);
/* One line, from any thread. */
void evidence_add(enum evidence file, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Runs the checker on all that has been added. */
const struct output *evidence_check(void);
