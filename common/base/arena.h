/* Memory that lives and dies together: a request's, a record's or a batch's. Allocation succeeds
 * or aborts. An arena belongs to one thread at a time. */
#pragma once

#include <glib.h>
#include <protobuf-c/protobuf-c.h>
#include <stddef.h>

struct arena;

/* `expected_bytes` sizes the first block; the arena grows as needed. */
struct arena *arena_new(size_t expected_bytes);
struct arena *arena_ref(struct arena *arena);
void arena_unref(struct arena *arena);

typedef struct arena Arena;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_unref)

/* The memory that it holds. */
size_t arena_bytes(const struct arena *arena);

void *arena_zeroed(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *bytes, size_t size);
/* NULL gives NULL. */
char *arena_text(struct arena *arena, const char *text);

#define ARENA_ARRAY(arena, type, count) ((type *)arena_zeroed(arena, sizeof(type) * (count)))

ProtobufCBinaryData arena_pack(struct arena *arena, const ProtobufCMessage *message);
/* NULL if the bytes are not such a message. */
void *arena_unpack(struct arena *arena, const ProtobufCMessageDescriptor *type,
                   ProtobufCBinaryData bytes);
