#include "messaging/segments.h"

#include <glib.h>
#include <string.h>

struct alphabet {
    int (*units)(const char *utf8); /* of the first character; zero if it lacks that */
    int alone, each_part;           /* units in a message of one part, and in each of several */
};

static int septets(const char *utf8)
{
    if (g_ascii_isalnum(*utf8) || *utf8 == ' ') /* most are, and need no decoding or search */
        return 1;
    gunichar character = g_utf8_get_char(utf8);
    if (character >= 0x80)
        return character == U'€' ? 2
                                 : g_utf8_strchr("£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà", -1,
                                                 character) != NULL;
    if (strchr("^{}\\[]~|\f", (int)character) != NULL)
        return 2;
    return character == '\n' || character == '\r' ||
           (g_ascii_isprint(character) && character != '`');
}

/* Exactly the characters of four bytes need a surrogate pair. */
static int utf16_units(const char *utf8)
{
    return (unsigned char)*utf8 >= 0xf0 ? 2 : 1;
}

/* Parts are filled, not divided, because a character of two units is never split. Zero if the
 * alphabet cannot write the text. */
static inline int count_parts(const char *text, struct alphabet alphabet)
{
    int total = 0;
    int parts = 1;
    int in_part = 0;
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        int units = alphabet.units(text);
        if (units == 0)
            return 0;
        if (in_part + units > alphabet.each_part) {
            parts++;
            in_part = 0;
        }
        in_part += units;
        total += units;
    }
    return total <= alphabet.alone ? 1 : parts;
}

struct segments segments_of(const char *text)
{
    int parts = count_parts(text, (struct alphabet){septets, 160, 153});
    if (parts > 0)
        return (struct segments){false, parts};
    return (struct segments){true, count_parts(text, (struct alphabet){utf16_units, 70, 67})};
}
