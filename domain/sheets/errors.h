/* What is wrong with a sheet, by row and column. All are counted, and the first are kept. Pure. */
#pragma once

#include "api/problems.h"

#include <jansson.h>

struct sheet_errors {
    size_t count;
    GPtrArray *kept; /* in the order of their rows; NULL until there is one */
};

/* `row` is 0, and `header` and `value` are NULL, where they do not apply. */
void sheet_errors_add(struct sheet_errors *errors, int row, const char *header, const char *value,
                      const struct complaint *complaint);
void sheet_errors_clear(struct sheet_errors *errors);

/* Sets `error_count` and `errors`. */
void sheet_errors_report(const struct sheet_errors *errors, enum language language, json_t *report);
