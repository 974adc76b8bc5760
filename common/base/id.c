#include "base/id.h"

#include "base/digest.h"

#include <glib.h>

static bool dash_before(size_t byte)
{
    return byte == 4 || byte == 6 || byte == 8 || byte == 10;
}

bool id_parse(const char *text, size_t length, struct id *id)
{
    if (length != ID_TEXT_LENGTH)
        return false;
    for (size_t i = 0; i < ID_BYTES; i++, text += 2) {
        if (dash_before(i) && *text++ != '-')
            return false;
        int high = g_ascii_xdigit_value(text[0]);
        int low = g_ascii_xdigit_value(text[1]);
        if (high < 0 || low < 0)
            return false;
        id->bytes[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}

struct id_text id_text(struct id id)
{
    struct id_text out;
    char *next = out.text;
    for (size_t i = 0; i < ID_BYTES; i++) {
        if (dash_before(i))
            *next++ = '-';
        next = hex_write(next, id.bytes[i]);
    }
    *next = '\0';
    return out;
}

struct id id_random(void)
{
    struct id id;
    random_bytes(id.bytes, ID_BYTES);
    return id_as_version_4(id);
}

struct id id_as_version_4(struct id id)
{
    id.bytes[6] = (id.bytes[6] & 0x0f) | 0x40;
    id.bytes[8] = (id.bytes[8] & 0x3f) | 0x80;
    return id;
}

struct id id_digest(const void *bytes, size_t size)
{
    struct id id;
    memcpy(id.bytes, digest_of(bytes, size).bytes, ID_BYTES);
    return id;
}

/* Clients choose ids, and some count upwards, so every bit has to matter. */
unsigned id_hash(const void *id)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t halves[2];
    memcpy(halves, id, sizeof halves);
    uint64_t mixed = halves[0] * golden_ratio + halves[1];
    return (unsigned)(((mixed ^ mixed >> 32) * golden_ratio) >> 32);
}

int id_matches(const void *a, const void *b)
{
    return memcmp(a, b, ID_BYTES) == 0;
}
