#include "core/search.h"

#include <string.h>

struct span {
    const char *start, *end;
};

/* Where `text` ends in the key if it begins at `at`, or NULL. Its own spaces count for nothing, and
 * with `across_words` neither does a single one of the key's. Two part fields. */
static const char *end_of_match(const char *at, const char *end, struct span text,
                                bool across_words)
{
    for (const char *next = text.start; next < text.end; next++) {
        if (*next == ' ')
            continue;
        if (across_words && at < end && *at == ' ')
            at++;
        if (at == end || *at++ != *next)
            return NULL;
    }
    return at;
}

static bool begins_word(struct span key, const char *at)
{
    return at == key.start || at[-1] == ' ';
}

static bool has_digit(struct span word)
{
    for (const char *next = word.start; next < word.end; next++)
        if (*next >= '0' && *next <= '9')
            return true;
    return false;
}

/* Arabic letters nearly all share their first byte, so a letter is sought by its last. */
static size_t last_byte_of_letter(const char *letter)
{
    size_t offset = 0;
    while ((letter[offset + 1] & 0xc0) == 0x80)
        offset++;
    return offset;
}

static bool holds_word(struct span key, struct span word)
{
    size_t offset = last_byte_of_letter(word.start);
    for (const char *at = key.start; (size_t)(key.end - at) > offset; at++) {
        const char *byte = memchr(at + offset, word.start[offset], (size_t)(key.end - at) - offset);
        if (byte == NULL)
            break;
        at = byte - offset;
        if (end_of_match(at, key.end, word, begins_word(key, at) && !has_digit(word)) != NULL)
            return true;
    }
    return false;
}

bool search_finds(const char *key, size_t size, const char *query)
{
    if (*query == '\0')
        return false;
    while (*query != '\0') {
        struct span word = {query, query + strcspn(query, " ")};
        if (!holds_word((struct span){key, key + size}, word))
            return false;
        query = word.end + strspn(word.end, " ");
    }
    return true;
}

bool search_finds_exactly(const char *key, size_t size, const char *query)
{
    struct span whole = {key, key + size}, words = {query, query + strlen(query)};
    for (const char *at = key; at < whole.end; at++) {
        if (*at != *query || !begins_word(whole, at))
            continue;
        const char *end = end_of_match(at, whole.end, words, true);
        if (end != NULL && (end == whole.end || *end == ' '))
            return true;
    }
    return false;
}

bool same_phone(const char *digits, const char *others)
{
    size_t length = strlen(digits), other_length = strlen(others);
    size_t shared = length < other_length ? length : other_length;
    return shared > 0 && strcmp(digits + length - shared, others + other_length - shared) == 0;
}
