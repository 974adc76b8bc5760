/* Decimal numbers as integers with a fixed number of decimals, their `scale`: 1.5 at scale 2 is
 * 150. Nothing here rounds except decimal_round. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    READING_SCALE = 3, /* also multipliers and block limits */
    CONSUMPTION_SCALE = 6,
    PRICE_SCALE = 6,
    MOST_CURRENCY_DIGITS = 4, /* no ISO 4217 currency has more */
    SCALE_UNKNOWN = -1,       /* of money, on a phone that has not yet learnt its currency */
};

enum decimal_fault {
    DECIMAL_OK,
    DECIMAL_MALFORMED,
    DECIMAL_AMBIGUOUS,
    DECIMAL_TOO_PRECISE,
    DECIMAL_TOO_LARGE,
    DECIMAL_INEXACT,
    DECIMAL_NEGATIVE, /* these two come from quantity_check */
    DECIMAL_NOT_POSITIVE,
};

struct decimal_text {
    char text[24];
};

/* Reads ASCII digits, a sign and a point. Thousands may be marked by THOUSANDS_MARK, or by commas
 * where they cannot be a decimal mark. */
#define THOUSANDS_MARK '\x1f'
enum decimal_fault decimal_parse(const char *text, int scale, int64_t *value);
/* Reads digits of any script, with Arabic marks and white space around them, and overwrites `text`.
 * SCALE_UNKNOWN reads at MOST_CURRENCY_DIGITS, and refuses 1.500, which may mean thousands. */
enum decimal_fault decimal_from_typed(char *text, int scale, int64_t *value);
/* Takes only what a double is sure to have kept: 15 significant digits. */
enum decimal_fault decimal_from_double(double number, int scale, int64_t *value);

/* With all `scale` decimals, as money is written. */
struct decimal_text decimal_fixed(int64_t value, int scale);
/* Without trailing zeros. */
struct decimal_text decimal_trimmed(int64_t value, int scale);

int64_t power_of_ten(int exponent);
/* a × b / 10^drop, rounded half away from zero. False if it does not fit. */
bool decimal_round(int64_t a, int64_t b, int drop, int64_t *result);
