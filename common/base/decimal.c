#include "base/decimal.h"

#include <float.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

int64_t power_of_ten(int exponent)
{
    g_assert(exponent >= 0 && exponent <= 18);
    int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

/* A number as it was written. */
struct numeral {
    const char *whole, *whole_end;
    const char *fraction;
    size_t decimals;
    size_t first_group, groups; /* digits before the first thousands mark, and groups after it */
    bool comma;
};

static enum decimal_fault scan(const char *text, struct numeral *numeral)
{
    *numeral = (struct numeral){.whole = text, .first_group = strspn(text, DIGITS), .fraction = ""};
    text += numeral->first_group;
    for (; *text == ',' || *text == THOUSANDS_MARK; text += 4, numeral->groups++) {
        numeral->comma |= *text == ',';
        size_t group = strspn(text + 1, DIGITS);
        if (group != 3 || numeral->first_group == 0 || numeral->first_group > 3)
            return *text == ',' && group > 0 ? DECIMAL_AMBIGUOUS : DECIMAL_MALFORMED;
    }
    numeral->whole_end = text;
    if (*text == '.') {
        numeral->fraction = text + 1;
        numeral->decimals = strspn(numeral->fraction, DIGITS);
        text = numeral->fraction + numeral->decimals;
    }
    bool has_digits = numeral->first_group + numeral->decimals > 0;
    return *text == '\0' && has_digits ? DECIMAL_OK : DECIMAL_MALFORMED;
}

/* 1,500 may be one and a half, and 1.500, where three decimals are too many, may be thousands. */
static bool is_ambiguous(const struct numeral *numeral, size_t scale)
{
    if (numeral->comma)
        return numeral->groups == 1 && numeral->decimals == 0;
    return numeral->groups == 0 && numeral->first_group <= 3 && numeral->decimals == 3 && scale < 3;
}

static bool push_digit(int64_t *value, char digit)
{
    return !__builtin_mul_overflow(*value, 10, value) &&
           !__builtin_add_overflow(*value, digit - '0', value);
}

enum decimal_fault decimal_parse(const char *text, int scale, int64_t *value)
{
    size_t kept = (size_t)scale;
    bool negative = *text == '-';
    struct numeral numeral;
    enum decimal_fault fault = scan(text + (negative || *text == '+'), &numeral);
    if (fault != DECIMAL_OK)
        return fault;
    if (numeral.decimals > kept && kept + strspn(numeral.fraction + kept, "0") < numeral.decimals)
        return DECIMAL_TOO_PRECISE;
    if (is_ambiguous(&numeral, kept))
        return DECIMAL_AMBIGUOUS;

    *value = 0;
    for (const char *digit = numeral.whole; digit < numeral.whole_end; digit++)
        if (g_ascii_isdigit(*digit) && !push_digit(value, *digit))
            return DECIMAL_TOO_LARGE;
    for (size_t i = 0; i < kept; i++)
        if (!push_digit(value, (char)(i < numeral.decimals ? numeral.fraction[i] : '0')))
            return DECIMAL_TOO_LARGE;
    *value = negative ? -*value : *value;
    return DECIMAL_OK;
}

enum decimal_fault decimal_from_double(double number, int scale, int64_t *value)
{
    const double first_inexact = 1e15;
    if (ABS(number) >= first_inexact)
        return DECIMAL_TOO_LARGE;

    char text[48];
    (void)snprintf(text, sizeof text, "%.*g", DBL_DIG, number);
    if (strtod(text, NULL) != number)
        return DECIMAL_INEXACT;
    if (strchr(text, 'e') != NULL) { /* %g writes the very small with an exponent */
        (void)snprintf(text, sizeof text, "%.*f", scale, number);
        if (strtod(text, NULL) != number)
            return DECIMAL_TOO_PRECISE;
    }
    return decimal_parse(text, scale, value);
}

struct decimal_text decimal_fixed(int64_t value, int scale)
{
    struct decimal_text out;
    char backwards[sizeof out.text];
    size_t length = 0;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    for (int place = 0; rest > 0 || place <= scale; place++, rest /= 10) {
        if (place == scale && scale > 0)
            backwards[length++] = '.';
        backwards[length++] = DIGITS[rest % 10];
    }
    char *next = out.text;
    if (value < 0)
        *next++ = '-';
    while (length > 0)
        *next++ = backwards[--length];
    *next = '\0';
    return out;
}

struct decimal_text decimal_trimmed(int64_t value, int scale)
{
    for (; scale > 0 && value % 10 == 0; scale--)
        value /= 10;
    return decimal_fixed(value, scale);
}

bool decimal_round(int64_t a, int64_t b, int drop, int64_t *result)
{
    __int128 product = (__int128)a * b;
    int64_t divisor = power_of_ten(drop);
    __int128 rounded = (product + (product < 0 ? -divisor : divisor) / 2) / divisor;
    return !__builtin_add_overflow(rounded, 0, result);
}
