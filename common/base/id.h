/* UUIDs, as values. The nil id stands for "none". */
#pragma once

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    ID_BYTES = 16,
    ID_TEXT_LENGTH = 36
};

struct id {
    uint8_t bytes[ID_BYTES];
};

struct id_text {
    char text[ID_TEXT_LENGTH + 1];
};

#define NO_ID ((struct id){{0}})

static inline bool id_equal(struct id a, struct id b)
{
    return memcmp(a.bytes, b.bytes, ID_BYTES) == 0;
}

static inline bool id_is_set(struct id id)
{
    return !id_equal(id, NO_ID);
}

/* The nil id unless the field holds exactly an id. */
static inline struct id id_of(ProtobufCBinaryData field)
{
    struct id id = NO_ID;
    if (field.len == ID_BYTES && field.data != NULL)
        memcpy(id.bytes, field.data, ID_BYTES);
    return id;
}

/* Borrows `id`. */
static inline ProtobufCBinaryData id_field(const struct id *id)
{
    return (ProtobufCBinaryData){ID_BYTES, (uint8_t *)id->bytes};
}

/* Any version, in either letter case. */
bool id_parse(const char *text, size_t length, struct id *id);
struct id_text id_text(struct id id);
struct id id_random(void);
/* With the bits that say it is random, for those who accept no other. */
struct id id_as_version_4(struct id id);
/* The same bytes always give the same id. */
struct id id_digest(const void *bytes, size_t size);

/* For hash tables whose keys point at an id. */
unsigned id_hash(const void *id);
int id_matches(const void *a, const void *b);
