/* SHA-256, as a value, and secure randomness. Safe on any thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    DIGEST_BYTES = 32
};

struct digest {
    uint8_t bytes[DIGEST_BYTES];
};

struct digest_text {
    char text[2 * DIGEST_BYTES + 1];
};

struct digest digest_of(const void *bytes, size_t size);
struct digest_text digest_text(const uint8_t bytes[DIGEST_BYTES]);

void random_bytes(void *bytes, size_t size);

/* Writes two lower-case digits and returns the place after them. */
static inline char *hex_write(char *out, uint8_t byte)
{
    out[0] = "0123456789abcdef"[byte >> 4];
    out[1] = "0123456789abcdef"[byte & 0x0f];
    return out + 2;
}
