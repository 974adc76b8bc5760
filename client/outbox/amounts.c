#include "outbox/amounts.h"

#include "outbox/spelling.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far enough inside int64_t that a few amounts can be added. */
#define LIMIT ((int64_t)1000000000000000000)

static const char DIGITS[] = "0123456789";

int64_t amount_unit(int scale)
{
    int64_t unit = 1;
    while (scale-- > 0)
        unit *= 10;
    return unit;
}

static bool parse(const char *text, size_t scale, int64_t *value)
{
    bool negative = *text == '-';
    text += negative;
    size_t whole = strspn(text, DIGITS);
    const char *fraction = text + whole + (text[whole] == '.');
    size_t decimals = strspn(fraction, DIGITS);
    if (whole + decimals == 0 || fraction[decimals] != '\0' ||
        (decimals > scale && scale + strspn(fraction + scale, "0") < decimals))
        return false;

    int64_t units = 0;
    for (size_t i = 0; i < whole + scale; i++) {
        if (units >= LIMIT / 10)
            return false;
        int digit = i < whole ? text[i] : i - whole < decimals ? fraction[i - whole] : '0';
        units = units * 10 + (digit - '0');
    }
    *value = negative ? -units : units;
    return true;
}

bool amount_in(const json_t *object, const char *name, int scale, int64_t *value)
{
    const json_t *field = json_object_get(object, name);
    char *text = json_is_string(field)
                     ? spelling_of_number(json_string_value(field))
                     : json_dumps(field, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG));
    bool parsed = text != NULL && parse(text, (size_t)scale, value);
    free(text);
    return parsed;
}

int64_t amount_or(const json_t *object, const char *name, int scale, int64_t otherwise)
{
    amount_in(object, name, scale, &otherwise);
    return otherwise;
}

json_t *amount_fixed(int64_t value, int scale)
{
    int64_t unit = amount_unit(scale);
    return json_sprintf("%s%" PRId64 "%s%.*" PRId64, value < 0 ? "-" : "",
                        (int64_t)imaxabs(value / unit), scale > 0 ? "." : "", scale,
                        (int64_t)imaxabs(value % unit));
}

json_t *amount_trimmed(int64_t value, int scale)
{
    for (; scale > 0 && value % 10 == 0; scale--)
        value /= 10;
    return amount_fixed(value, scale);
}

/* Long multiplication in decimal, since 32-bit phones have no 128-bit integer. */
bool amount_product(int64_t a, int64_t b, int drop, int64_t *product)
{
    if (a < 0 || b < 0 || a >= LIMIT)
        return false;
    uint64_t carried = 0;
    for (int place = 0; place < drop; place++, b /= 10)
        carried = (carried + (uint64_t)a * (uint64_t)(b % 10) + (place == drop - 1 ? 5 : 0)) / 10;
    int64_t result = 0;
    if (__builtin_mul_overflow(a, b, &result) || result >= LIMIT - (int64_t)carried)
        return false;
    *product = result + (int64_t)carried;
    return true;
}
