/* Keys and other UUIDs, as text in lower case. */
#pragma once

#include "sanad/outbox.h"

#include <stdbool.h>

/* Empty for none. */
struct key {
    char text[SANAD_KEY_SIZE];
};

/* A UUIDv4 from the system's randomness, or none if there is none. */
struct key key_random(void);
/* The UUID that `text` is, in either case, or none. `text` may be NULL. */
struct key key_parse(const char *text);
/* The first segment of a path that is a UUID, or none. */
struct key key_in_path(const char *path);

/* NULL for none. */
static inline const char *key_text(const struct key *key)
{
    return key->text[0] == '\0' ? NULL : key->text;
}
