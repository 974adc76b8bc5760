#include "core/decimal.h"

#include "core/typed.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

int64_t power_of_ten(int exponent)
{
    if (exponent < 0 || exponent > 18)
        abort();
    int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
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
    text += *text == '-' || *text == '+';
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

static bool point_may_mark_thousands(const struct numeral *numeral)
{
    return numeral->groups == 0 && numeral->first_group <= 3 && numeral->decimals == 3;
}

/* 1,500 may be one and a half, and 1.500, where three decimals are too many, may be thousands. */
static bool is_ambiguous(const struct numeral *numeral, size_t scale)
{
    if (numeral->comma)
        return numeral->groups == 1 && numeral->decimals == 0;
    return scale < 3 && point_may_mark_thousands(numeral);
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
    enum decimal_fault fault = scan(text, &numeral);
    if (fault != DECIMAL_OK)
        return fault;
    if (numeral.decimals > kept && kept + strspn(numeral.fraction + kept, "0") < numeral.decimals)
        return DECIMAL_TOO_PRECISE;
    if (is_ambiguous(&numeral, kept))
        return DECIMAL_AMBIGUOUS;

    *value = 0;
    for (const char *digit = numeral.whole; digit < numeral.whole_end; digit++)
        if (is_digit(*digit) && !push_digit(value, *digit))
            return DECIMAL_TOO_LARGE;
    for (size_t i = 0; i < kept; i++)
        if (!push_digit(value, (char)(i < numeral.decimals ? numeral.fraction[i] : '0')))
            return DECIMAL_TOO_LARGE;
    *value = negative ? -*value : *value;
    return DECIMAL_OK;
}

enum decimal_fault decimal_from_typed(char *text, int scale, int64_t *value)
{
    if (strchr(text, THOUSANDS_MARK) != NULL) /* a control character, which nobody may type */
        return DECIMAL_MALFORMED;
    text_plain_digits(text, THOUSANDS_MARK);
    text = text_trim(text);
    if (scale != SCALE_UNKNOWN)
        return decimal_parse(text, scale, value);

    struct numeral numeral;
    if (scan(text, &numeral) == DECIMAL_OK && point_may_mark_thousands(&numeral))
        return DECIMAL_AMBIGUOUS;
    return decimal_parse(text, MOST_CURRENCY_DIGITS, value);
}

/* An app may set a locale in which printf writes another decimal mark. */
static void restore_point(char *text)
{
    char *mark = text + strspn(text, "-0123456789");
    if (*mark == '\0')
        return;
    const char *fraction = mark + strcspn(mark, DIGITS);
    *mark = '.';
    memmove(mark + 1, fraction, strlen(fraction) + 1);
}

enum decimal_fault decimal_from_double(double number, int scale, int64_t *value)
{
    const double first_inexact = 1e15;
    if (number >= first_inexact || number <= -first_inexact)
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
    restore_point(text);
    return decimal_parse(text, scale, value);
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

struct decimal_text decimal_fixed(int64_t value, int scale)
{
    struct decimal_text out;
    char backwards[sizeof out.text];
    size_t length = 0;
    uint64_t rest = magnitude(value);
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

/* A 128-bit number, lowest word first, since 32-bit phones have no such type. */
enum {
    WORDS = 4,
    WORD_BITS = 32,
    DIGITS_IN_WORD = 9
};

static void add_at(uint32_t words[WORDS], int place, uint64_t addend)
{
    for (; place < WORDS; place++) {
        uint64_t sum = (uint64_t)words[place] + (uint32_t)addend;
        words[place] = (uint32_t)sum;
        addend = (addend >> WORD_BITS) + (sum >> WORD_BITS);
    }
}

static void add_product(uint32_t words[WORDS], uint64_t a, uint64_t b)
{
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            add_at(words, i + j,
                   (a >> i * WORD_BITS & UINT32_MAX) * (b >> j * WORD_BITS & UINT32_MAX));
}

static void divide(uint32_t words[WORDS], uint64_t divisor)
{
    uint64_t rest = 0;
    for (int place = WORDS - 1; place >= 0; place--) {
        rest = rest << WORD_BITS | words[place];
        words[place] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
}

bool decimal_round(int64_t a, int64_t b, int drop, int64_t *result)
{
    uint32_t words[WORDS] = {0};
    add_product(words, magnitude(a), magnitude(b));
    add_at(words, 0, (uint64_t)power_of_ten(drop) / 2);
    for (; drop > 0; drop -= DIGITS_IN_WORD)
        divide(words, (uint64_t)power_of_ten(drop < DIGITS_IN_WORD ? drop : DIGITS_IN_WORD));

    uint64_t rounded = (uint64_t)words[1] << WORD_BITS | words[0];
    bool negative = (a < 0) != (b < 0);
    *result = (int64_t)(negative ? -rounded : rounded);
    return words[2] == 0 && words[3] == 0 && rounded <= magnitude(negative ? INT64_MIN : INT64_MAX);
}
