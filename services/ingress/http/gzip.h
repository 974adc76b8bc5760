/* Compressing a page for a client that accepts it. Pure. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* By the value of Accept-Encoding, which may be NULL. */
bool gzip_is_accepted(const char *encodings);
/* In place. */
void gzip_compress(GString *body);
