#include "core/folding.h"

#include "core/unicode.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Decomposing makes up to 18 letters of one, so a key is cut a little past its field's limit. */
enum {
    LONGEST_NAME_KEY = 250,
    LONGEST_SERIAL_KEY = 80,
    LONGEST_PHONE_KEY = 50,
    SHORTEST_PHONE = 7
};

enum {
    HAMZA = 0x0621,
    ALEF = 0x0627,
    KAF = 0x0643,
    HEH = 0x0647,
    WAW = 0x0648,
    YEH = 0x064a,
    HAMZA_ABOVE = 0x0654
};

static bool is_ignored(uint32_t letter)
{
    /* clang-format off */
    static const uint32_t ranges[][2] = {
        {'(', ')'}, {'+', '+'}, {'-', '-'},                   /* in phone numbers */
        {0x0300, 0x036f},                                     /* accents */
        {0x0610, 0x061a},                                     /* honorifics */
        {0x061c, 0x061c},                                     /* a direction mark */
        {0x0640, 0x0640},                                     /* tatweel */
        {0x064b, 0x0653}, {0x0655, 0x065f},                   /* vowel signs, madda, hamza below */
        {0x0670, 0x0670}, {0x06d6, 0x06ed},                   /* signs of the Quran */
        {0x200b, 0x200f}, {0x202a, 0x202e}, {0x2066, 0x2069}, /* joiners and direction marks */
    };
    /* clang-format on */
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges && letter >= ranges[i][0]; i++)
        if (letter <= ranges[i][1])
            return true;
    return false;
}

/* Decomposing parts an accent or a hamza from its letter. Here and below, letters end with a 0. */
static size_t decompose(const char *text, uint32_t *letters)
{
    size_t count = 0;
    while (*text != '\0') {
        uint32_t parts[LONGEST_DECOMPOSITION];
        size_t length = unicode_decompose(utf8_next(&text), parts);
        for (size_t i = 0; i < length; i++)
            if (!is_ignored(parts[i]))
                letters[count++] = parts[i];
    }
    letters[count] = 0;
    return count;
}

static uint32_t usual_letter(uint32_t letter)
{
    switch (letter) {
    case 0x0629: /* teh marbuta */
        return HEH;
    case 0x0649: /* alef maksura */
    case 0x06cc: /* Persian yeh */
        return YEH;
    case 0x06a9: /* Persian kaf */
        return KAF;
    case 0x0671: /* alef wasla */
        return ALEF;
    default:
        break;
    }
    bool is_arabic_digit =
        (letter >= 0x0660 && letter <= 0x0669) || (letter >= 0x06f0 && letter <= 0x06f9);
    return is_arabic_digit ? '0' + letter % 16 : letter;
}

/* A hamza above goes, and leaves its seat. Before a waw, ئ is first respelt as ؤ. */
static void unify_letters(uint32_t *letters)
{
    size_t count = 0;
    for (const uint32_t *next = letters; *next != 0; next++) {
        if (next[0] == YEH && next[1] == HAMZA_ABOVE && next[2] == WAW)
            letters[count++] = WAW;
        else if (*next != HAMZA_ABOVE)
            letters[count++] = usual_letter(*next);
    }
    letters[count] = 0;
}

/* A lone hamza before waw or yeh is also written on that letter: رءوف is رؤوف. After an alef it
 * ends a word, as in علاء, whatever is joined to it. */
static void seat_hamzas(uint32_t *letters)
{
    for (size_t i = 0; letters[i] != 0; i++)
        if (letters[i] == HAMZA && (letters[i + 1] == WAW || letters[i + 1] == YEH) &&
            (i == 0 || letters[i - 1] != ALEF))
            letters[i] = letters[i + 1];
}

static void write_words(const uint32_t *letters, char *key)
{
    char *out = key;
    for (; *letters != 0; letters++)
        if (*letters != ' ' || (out > key && letters[1] != ' ' && letters[1] != 0))
            out = utf8_put(out, *letters);
    *out = '\0';
}

char *search_key(const char *text)
{
    text = text != NULL ? text : "";
    uint32_t *letters = calloc(strlen(text) + 1, LONGEST_DECOMPOSITION * sizeof *letters);
    char *key = letters != NULL ? calloc(decompose(text, letters) + 1, LONGEST_UTF8) : NULL;
    if (key != NULL) {
        unify_letters(letters);
        seat_hamzas(letters);
        write_words(letters, key);
    }
    free(letters);
    return key;
}

/* These two work in place, and pass NULL on. */

static char *cut(char *key, size_t most_letters)
{
    if (key == NULL)
        return NULL;
    const char *end = key;
    for (size_t i = 0; i < most_letters && *end != '\0'; i++)
        utf8_next(&end);
    end -= end > key && end[-1] == ' ';
    key[end - key] = '\0';
    return key;
}

static char *without_spaces(char *key)
{
    if (key == NULL)
        return NULL;
    char *out = key;
    for (const char *next = key; *next != '\0'; next++)
        if (*next != ' ')
            *out++ = *next;
    *out = '\0';
    return key;
}

char *name_key(const char *name)
{
    return cut(search_key(name), LONGEST_NAME_KEY);
}

char *serial_key(const char *serial)
{
    return cut(without_spaces(search_key(serial)), LONGEST_SERIAL_KEY);
}

char *subscriber_key(const char *name, const char *phone, const char *account_number)
{
    char *of_name = name_key(name), *of_phone = cut(serial_key(phone), LONGEST_PHONE_KEY);
    char *of_number = serial_key(account_number), *key = NULL;
    if (of_name != NULL && of_phone != NULL && of_number != NULL) {
        size_t size = strlen(of_name) + strlen(of_phone) + strlen(of_number) + sizeof "    ";
        key = malloc(size);
        if (key != NULL)
            (void)snprintf(key, size, "%s  %s  %s", of_name, of_phone, of_number);
    }
    free(of_name);
    free(of_phone);
    free(of_number);
    return key;
}

char *phone_digits(const char *text)
{
    char *key = without_spaces(search_key(text));
    if (key == NULL)
        return NULL;
    const char *digits = key + strspn(key, "0");
    size_t length = strspn(digits, "0123456789");
    if (digits[length] != '\0' || length < SHORTEST_PHONE)
        length = 0;
    memmove(key, digits, length);
    key[length] = '\0';
    return key;
}
