#include "outbox/spelling.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The characters from `first` to `last`, which differ only in their last byte, become `becomes`.
 * In a run they become it and the characters after it. No text grows. */
struct respelling {
    const char *first, *last, *becomes;
    bool is_run;
};

/* clang-format off */
static const struct respelling in_numbers[] = {
    {"\u0660", "\u0669", "0", true},     /* Arabic-Indic digits */
    {"\u06f0", "\u06f9", "0", true},     /* Persian digits */
    {"\u066b", "\u066b", ".", false},    /* the decimal mark */
    {"\u066c", "\u066c", "", false},     /* the thousands mark */
    {"\u061c", "\u061c", "", false},     /* direction marks */
    {"\u200b", "\u200f", "", false},
    {0},
};

static const struct respelling in_words[] = {
    {"A", "Z", "a", true},
    {"(", ")", "", false},
    {"+", "+", "", false},
    {"-", "-", "", false},
    {"\u0640", "\u0640", "", false},       /* tatweel */
    {"\u064b", "\u065f", "", false},       /* vowel signs */
    {"\u0670", "\u0670", "", false},
    {"\u0622", "\u0623", "\u0627", false}, /* alef with madda, hamza or wasla */
    {"\u0625", "\u0625", "\u0627", false},
    {"\u0671", "\u0671", "\u0627", false},
    {"\u0624", "\u0624", "\u0648", false}, /* waw with hamza */
    {"\u0626", "\u0626", "\u064a", false}, /* yeh with hamza, without dots, or Persian */
    {"\u0649", "\u0649", "\u064a", false},
    {"\u06cc", "\u06cc", "\u064a", false},
    {"\u0629", "\u0629", "\u0647", false}, /* teh marbuta */
    {"\u06a9", "\u06a9", "\u0643", false}, /* Persian kaf */
    {0},
};
/* clang-format on */

static const struct respelling *rule_for(const struct respelling *rules, const char *text)
{
    for (; rules->first != NULL; rules++) {
        if (*text < *rules->first || *text > *rules->last)
            continue;
        size_t size = strlen(rules->first);
        if (strncmp(text, rules->first, size) >= 0 && strncmp(text, rules->last, size) <= 0)
            return rules;
    }
    return NULL;
}

static char *respell(char *text, const struct respelling *rules)
{
    if (text == NULL)
        return NULL;
    char *out = text;
    for (const char *next = text; *next != '\0';) {
        const struct respelling *rule = rule_for(rules, next);
        if (rule == NULL) {
            *out++ = *next++;
            continue;
        }
        size_t size = strlen(rule->first);
        int step = rule->is_run ? next[size - 1] - rule->first[size - 1] : 0;
        for (const char *letter = rule->becomes; *letter != '\0'; letter++)
            *out++ = (char)(*letter + step);
        next += size;
    }
    *out = '\0';
    return text;
}

char *spelling_of_number(const char *text)
{
    return respell(strdup(text), in_numbers);
}

char *spelling_for_search(const char *text)
{
    return respell(spelling_of_number(text), in_words);
}
