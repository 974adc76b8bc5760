/* Secrets and signatures, as the Standard Webhooks specification has them. Pure. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The key in "whsec_" and 24 to 64 bytes in base64; NULL if `secret` is NULL or anything else. */
GBytes *signing_key(const char *secret);

/* Appends "v1," and the signature. */
void append_signature(GString *out, GBytes *key, const char *id, int64_t unix_seconds,
                      const char *body);
