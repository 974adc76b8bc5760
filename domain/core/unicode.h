/* The little of Unicode that numbers and search need. A letter here is any code point. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LONGEST_UTF8 = 4,          /* bytes of one letter */
    LONGEST_DECOMPOSITION = 18 /* letters, of U+FDFA */
};

/* Reads a letter and steps past it. A byte that begins none is read as U+FFFD. */
uint32_t utf8_next(const char **text);
/* Returns the end of what it wrote. */
char *utf8_put(char *out, uint32_t letter);

/* 0 to 9 for a decimal digit of any script, or -1. */
int unicode_digit(uint32_t letter);
bool unicode_is_space(uint32_t letter);
/* Invisible formatting, such as a direction mark. */
bool unicode_is_format(uint32_t letter);

/* The letter's compatibility decomposition (NFKD), in lower case. Returns its length. */
size_t unicode_decompose(uint32_t letter, uint32_t parts[LONGEST_DECOMPOSITION]);
