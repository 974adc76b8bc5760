/* Exact decimals as integers of a fixed scale, in the server's units. Pure. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    READING_SCALE = 3,
    CONSUMPTION_SCALE = 6,
    PRICE_SCALE = 6,
    MOST_CURRENCY_DIGITS = 4
};

int64_t amount_unit(int scale);

/* Reads a field that is a string in any digits, or a number. False, leaving `value` alone, if it
 * is absent, malformed, too precise or too large. */
bool amount_in(const json_t *object, const char *name, int scale, int64_t *value);
int64_t amount_or(const json_t *object, const char *name, int scale, int64_t otherwise);

/* A new string, with all the scale's decimals or with no more than it needs. */
json_t *amount_fixed(int64_t value, int scale);
json_t *amount_trimmed(int64_t value, int scale);

/* a × b without its last `drop` digits, rounded half up. False if either is negative or the result
 * is too large. */
bool amount_product(int64_t a, int64_t b, int drop, int64_t *product);
