/* A provider's or a bank's statement, as the body of the operation that reconciles it. Pure. */
#pragma once

#include "sheets/sheet.h"

extern const struct layout bank_statement_layout;

/* Gives `body` the credits as `lines`, and `from` and `until` by the dates if it lacks them. What
 * is wrong is added to the sheet's errors. Returns the counts of credits and of what was left out,
 * which the caller frees. */
json_t *bank_statement_read(struct sheet *sheet, json_t *body);
