/* A field's schema, from its term. Each function returns a new value. */
#pragma once

#include "api/terms.h"
#include "documents/draft.h"

/* What a request may hold, with its limits. A list lacks its `items`. */
json_t *request_format(const struct draft *draft, const struct term *term);
/* What an answer holds. A list lacks its `items`. */
json_t *answer_format(const struct draft *draft, const struct term *term, bool nullable);

/* An array of the set's words. */
json_t *label_words(const struct labels *labels);
