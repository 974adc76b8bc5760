/* The core's decimals, in JSON. Any object may be NULL. */
#pragma once

#include "core/quantities.h"

#include <jansson.h>

/* Reads a field that is a string in any digits, or a number. False, leaving `value` alone, if it
 * is absent or is no number of that scale. */
bool amount_in(const json_t *object, const char *name, int scale, int64_t *value);
int64_t amount_or(const json_t *object, const char *name, int scale, int64_t otherwise);

/* Reads a value as the server reads it in a request. */
enum decimal_fault amount_read(const json_t *json, struct quantity quantity, int64_t *value);
/* A field that quantity_named knows, or `otherwise` if it is absent or the server would refuse it.
 * Only money needs `currency_digits`. */
int64_t quantity_or(const json_t *object, const char *name, int currency_digits, int64_t otherwise);

/* A new string, with all the scale's decimals or with no more than it needs. */
json_t *amount_fixed(int64_t value, int scale);
json_t *amount_trimmed(int64_t value, int scale);

/* Of a station as /v1/me shows it. */
int currency_digits_in(const json_t *station, int otherwise);
