#include "sheets/spelling.h"

#include "base/text.h"
#include "core/decimal.h"
#include "core/typed.h"

#include <time.h>

/* The Arabic decimal mark, which no one uses for thousands. */
#define CERTAIN_POINT "\x1e"

enum {
    LONGEST_WORD = 400
};

static char plain_sign(gunichar letter)
{
    if (g_unichar_isdigit(letter))
        return (char)('0' + g_unichar_digit_value(letter));
    if (g_unichar_isspace(letter))
        return THOUSANDS_MARK;
    switch (letter) {
    case U'٬':
    case U'’':
    case '\'':
        return THOUSANDS_MARK;
    case U'٫':
        return *CERTAIN_POINT;
    case U'،':
        return ',';
    case U'−':
    case U'–':
        return '-';
    default:
        return (char)(letter < 0x80 && g_ascii_isgraph(letter) ? letter : '?');
    }
}

/* In ASCII, with any minus sign in front: accountants write (500) or 500-. */
static char *plain_number(struct arena *arena, const char *cell)
{
    char *signed_text = arena_zeroed(arena, strlen(cell) + 2);
    char *text = signed_text + 1;
    char *end = text;
    for (; *cell != '\0'; cell = g_utf8_next_char(cell))
        if (g_unichar_type(g_utf8_get_char(cell)) != G_UNICODE_FORMAT)
            *end++ = plain_sign(g_utf8_get_char(cell));
    bool bracketed = *text == '(' && end[-1] == ')';
    if (!bracketed && end[-1] != '-')
        return text;
    end[-1] = '\0';
    signed_text[bracketed] = '-';
    return signed_text + bracketed;
}

/* Pads three decimals to four, since the API would refuse 1.500 as ambiguous. */
static const char *number_with(struct arena *arena, const char *plain, char point, char thousands)
{
    char *text = arena_zeroed(arena, strlen(plain) + 2);
    for (size_t i = 0; plain[i] != '\0'; i++)
        text[i] = (char)(plain[i] == thousands                             ? THOUSANDS_MARK
                         : plain[i] == point || plain[i] == *CERTAIN_POINT ? '.'
                                                                           : plain[i]);
    int64_t unused;
    if (decimal_parse(text, PRICE_SCALE, &unused) == DECIMAL_MALFORMED ||
        (text[strspn(text, "+-")] == '0' && strchr(text, THOUSANDS_MARK) != NULL))
        return NULL;
    char *end = text;
    for (const char *next = text; *next != '\0'; next++)
        if (*next != THOUSANDS_MARK)
            *end++ = *next;
    bool has_three_decimals = end - text > 3 && end[-4] == '.';
    g_strlcpy(end, has_three_decimals ? "0" : "", sizeof "0");
    return text;
}

struct spellings spell_number(struct arena *arena, const char *cell)
{
    const char *plain = plain_number(arena, cell);
    return (struct spellings){number_with(arena, plain, '.', ','),
                              number_with(arena, plain, ',', '.')};
}

struct time_text day_text(struct day day)
{
    struct time_text out;
    g_snprintf(out.text, sizeof out.text, "%04d-%02d-%02d", day.year, day.month, day.day);
    return out;
}

static const char *date_in(struct arena *arena, const char *text, const char *format)
{
    struct tm read = {0};
    const char *rest = strptime(text, format, &read);
    struct day day = {read.tm_year + 1900, read.tm_mon + 1, read.tm_mday};
    bool valid = rest != NULL && strchr(" T", *rest) != NULL && day.year >= 2000 &&
                 g_date_valid_dmy((GDateDay)day.day, (GDateMonth)day.month, (GDateYear)day.year);
    return valid ? arena_text(arena, day_text(day).text) : NULL;
}

struct spellings spell_date(struct arena *arena, const char *cell, GTimeZone *zone)
{
    static const char *const certain[] = {"%Y %m %d", "%d %b %Y", "%b %d %Y"};
    char *text = arena_text(arena, cell);
    text_plain_digits(text, ',');
    int64_t instant;
    const char *date = time_parse(text, zone, &instant)
                           ? arena_text(arena, day_text(day_of(instant, zone)).text)
                           : NULL;
    g_strdelimit(text, "/.,-", ' ');
    for (size_t i = 0; date == NULL && i < G_N_ELEMENTS(certain); i++)
        date = date_in(arena, text, certain[i]);
    if (date != NULL)
        return (struct spellings){date, date};
    return (struct spellings){date_in(arena, text, "%d %m %Y"), date_in(arena, text, "%m %d %Y")};
}

char *spell_text(struct arena *arena, const char *cell)
{
    char *text = arena_text(arena, cell);
    char *end = text;
    for (; *cell != '\0'; cell++)
        if (!g_ascii_isspace(*cell))
            *end++ = *cell;
        else if (end > text && end[-1] != ' ')
            *end++ = ' ';
    *end = '\0';
    text = text_trim(text);
    if (word_among(text, "- -- – — ـ") != 0)
        return text + strlen(text);

    size_t length = strlen(text);
    if (length >= strlen("=\"\"") && g_str_has_prefix(text, "=\"") && text[length - 1] == '"') {
        text[length - 1] = '\0';
        return text + 2;
    }
    return text + (text[0] == '\'' && text[1] != '\0' && strchr("0123456789+-=@", text[1]) != NULL);
}

bool is_shortened_number(const char *text)
{
    const char *exponent = text + strspn(text, "0123456789.,");
    return exponent > text && g_ascii_toupper(exponent[0]) == 'E' && exponent[1] == '+' &&
           g_ascii_isdigit(exponent[2]);
}

char *bare_word(const char *text)
{
    if (strlen(text) > LONGEST_WORD) /* decomposing takes quadratic time at worst */
        return g_strdup("");
    g_autofree char *decomposed = g_utf8_normalize(text, -1, G_NORMALIZE_NFKD);
    GString *bare = g_string_new(NULL);
    for (const char *next = decomposed; *next != '\0'; next = g_utf8_next_char(next)) {
        gunichar letter = g_unichar_tolower(g_utf8_get_char(next));
        if (g_unichar_isalnum(letter) && letter != U'ـ')
            g_string_append_unichar(bare, letter == U'ة' ? U'ه' : letter == U'ى' ? U'ي' : letter);
    }
    return g_string_free(bare, FALSE);
}

size_t word_among(const char *bare, const char *words)
{
    size_t wanted = strlen(bare);
    for (size_t place = 1; *words != '\0'; place++) {
        size_t length = strcspn(words, " ");
        if (length == wanted && memcmp(words, bare, length) == 0)
            return place;
        words += length + (words[length] == ' ');
    }
    return 0;
}
