/* Whether a query finds a subscriber. Both are keys from core/folding.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether the first `size` bytes of `key` hold every word of the query, which has at least one. A
 * word is found inside one of the key's. A compound name is written with or without spaces, so a
 * word without digits may also begin where one of the key's begins, and continue into the next. */
bool search_finds(const char *key, size_t size, const char *query);

/* Whether the query, spaces aside, is a run of the key's whole words. */
bool search_finds_exactly(const char *key, size_t size, const char *query);

/* Of two results of phone_digits. Either may have a country code that the other lacks. */
bool same_phone(const char *digits, const char *others);
