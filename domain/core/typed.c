#include "core/typed.h"

#include "core/unicode.h"

#include <string.h>

enum {
    ARABIC_DECIMAL_MARK = 0x066b,
    ARABIC_THOUSANDS_MARK = 0x066c,
};

void text_plain_digits(char *text, char thousands_mark)
{
    while (*text != '\0' && (*text & 0x80) == 0) /* most text is ASCII, which stays */
        text++;
    char *out = text;
    for (const char *next = text; *next != '\0';) {
        const char *start = next;
        uint32_t letter = utf8_next(&next);
        int digit = unicode_digit(letter);
        if (digit >= 0)
            *out++ = (char)('0' + digit);
        else if (letter == ARABIC_DECIMAL_MARK)
            *out++ = '.';
        else if (letter == ARABIC_THOUSANDS_MARK)
            *out++ = thousands_mark;
        else if (!unicode_is_format(letter))
            out = (char *)memmove(out, start, (size_t)(next - start)) + (next - start);
    }
    *out = '\0';
}

static const char *skip_spaces(const char *text)
{
    for (const char *next = text; unicode_is_space(utf8_next(&next));)
        text = next;
    return text;
}

char *text_trim(char *text)
{
    text += skip_spaces(text) - text;
    char *end = text + strlen(text);
    for (char *last = end; last > text;) {
        if ((*--last & 0xc0) == 0x80) /* inside a letter */
            continue;
        if (skip_spaces(last) < end)
            break;
        end = last;
    }
    *end = '\0';
    return text;
}
