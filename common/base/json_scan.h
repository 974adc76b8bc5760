/* Finds the structure of JSON text without parsing it. jansson gives all of a text or nothing, and
 * only after allocating for it, so it can neither bound a text beforehand nor pass over a bad part.
 * This validates nothing: whatever is used must still go through jansson. Pure. */
#pragma once

/* The first of { } [ ] and , from `at` that is outside a string, or else `end`. `at` must itself be
 * outside a string. */
const char *json_next_delimiter(const char *at, const char *end);
