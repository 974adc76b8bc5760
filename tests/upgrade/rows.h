/* A copy of every row, by the columns that its table has now, so that later ones do not matter. */
#pragma once

#include "support/harness.h"

const struct rows *copy_the_rows(void);
/* Each row is still there as it was. There may be more. `table` is NULL for all of them. */
void assert_rows_kept(const struct rows *rows, const char *table);
