#include "core/unicode.h"

#include <stdlib.h>

struct range {
    uint32_t first, last;
};

#include "core/unicode_tables.inc"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define RANGE_WITH(letter, ranges) \
    bsearch(&(letter), ranges, COUNT_OF(ranges), sizeof *(ranges), compare_with_range)

enum {
    FIRST_BEYOND_ASCII = 0x80,
    REPLACEMENT_CHARACTER = 0xfffd
};

/* A Hangul syllable is a leading consonant, a vowel and perhaps a trailing consonant. */
enum {
    FIRST_SYLLABLE = 0xac00,
    LAST_SYLLABLE = 0xd7a3,
    FIRST_LEADING = 0x1100,
    FIRST_VOWEL = 0x1161,
    NO_TRAILING = 0x11a7,
    VOWELS = 21,
    TRAILINGS = 28
};

uint32_t utf8_next(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < FIRST_BEYOND_ASCII)
        return bytes[0];
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return REPLACEMENT_CHARACTER;
    int following = bytes[0] < 0xe0 ? 1 : bytes[0] < 0xf0 ? 2 : 3;
    uint32_t letter = bytes[0] & (0x3fU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        letter = letter << 6 | (bytes[i] & 0x3fU);
    }
    *text += following;
    return letter;
}

char *utf8_put(char *out, uint32_t letter)
{
    static const uint32_t lead_bits[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000);
    *out++ = (char)(lead_bits[following] | letter >> 6 * following);
    while (following-- > 0)
        *out++ = (char)(0x80 | (letter >> 6 * following & 0x3f));
    return out;
}

static int compare_with_range(const void *sought, const void *element)
{
    uint32_t letter = *(const uint32_t *)sought;
    const struct range *range = element;
    return (letter > range->last) - (letter < range->first);
}

int unicode_digit(uint32_t letter)
{
    const struct range *range = RANGE_WITH(letter, DIGITS);
    return range == NULL ? -1 : (int)((letter - range->first) % 10);
}

bool unicode_is_space(uint32_t letter)
{
    return RANGE_WITH(letter, SPACES) != NULL;
}

bool unicode_is_format(uint32_t letter)
{
    return RANGE_WITH(letter, FORMATS) != NULL;
}

static size_t decompose_syllable(uint32_t letter, uint32_t *parts)
{
    uint32_t number = letter - FIRST_SYLLABLE;
    parts[0] = FIRST_LEADING + number / TRAILINGS / VOWELS;
    parts[1] = FIRST_VOWEL + number / TRAILINGS % VOWELS;
    parts[2] = NO_TRAILING + number % TRAILINGS;
    return parts[2] == NO_TRAILING ? 2 : 3;
}

static int compare_letters(const void *sought, const void *element)
{
    uint32_t letter = *(const uint32_t *)sought, other = *(const uint32_t *)element;
    return (letter > other) - (letter < other);
}

size_t unicode_decompose(uint32_t letter, uint32_t parts[LONGEST_DECOMPOSITION])
{
    if (letter < FIRST_BEYOND_ASCII) {
        parts[0] = letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
        return 1;
    }
    if (letter >= FIRST_SYLLABLE && letter <= LAST_SYLLABLE)
        return decompose_syllable(letter, parts);
    const uint32_t *found =
        bsearch(&letter, COMPOSED, COUNT_OF(COMPOSED), sizeof *COMPOSED, compare_letters);
    if (found == NULL) {
        parts[0] = letter;
        return 1;
    }
    size_t count = 0;
    for (size_t i = PARTS_START[found - COMPOSED]; i < PARTS_START[found - COMPOSED + 1]; i++)
        parts[count++] = PARTS[i];
    return count;
}
