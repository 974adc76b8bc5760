#include "base/arena.h"

#include <stdalign.h>
#include <string.h>

/* Under AddressSanitizer each allocation is a block of its own, so that overruns are seen. */
#ifdef __SANITIZE_ADDRESS__
enum {
    LARGEST_BLOCK = 0
};
#else
enum {
    LARGEST_BLOCK = 256 * 1024
};
#endif

/* Nothing that we keep here needs more. */
enum {
    ALIGNMENT = alignof(int64_t)
};

struct block {
    struct block *previous;
    alignas(ALIGNMENT) char bytes[];
};

struct arena {
    struct block *newest;
    char *next;
    size_t room;
    size_t block_size;
    size_t bytes;
};

struct arena *arena_new(size_t expected_bytes)
{
    struct arena *arena = g_rc_box_new0(struct arena);
    arena->block_size = MIN(expected_bytes, (size_t)LARGEST_BLOCK);
    return arena;
}

struct arena *arena_ref(struct arena *arena)
{
    return g_rc_box_acquire(arena);
}

static void free_blocks(void *pointer)
{
    struct arena *arena = pointer;
    while (arena->newest != NULL) {
        struct block *block = arena->newest;
        arena->newest = block->previous;
        g_free(block);
    }
}

void arena_unref(struct arena *arena)
{
    g_rc_box_release_full(arena, free_blocks);
}

size_t arena_bytes(const struct arena *arena)
{
    return arena->bytes;
}

static void *take(struct arena *arena, size_t size)
{
    size = MAX((size + ALIGNMENT - 1) / ALIGNMENT, 1) * ALIGNMENT;
    if (size > arena->room) {
        arena->room = MAX(size, arena->block_size);
        struct block *block = g_malloc(sizeof *block + arena->room);
        block->previous = arena->newest;
        arena->newest = block;
        arena->bytes += arena->room;
        arena->next = block->bytes;
        arena->block_size = MIN(arena->block_size * 2, (size_t)LARGEST_BLOCK);
    }
    void *start = arena->next;
    arena->next += size;
    arena->room -= size;
    return start;
}

void *arena_zeroed(struct arena *arena, size_t size)
{
    return memset(take(arena, size), 0, size);
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = take(arena, size);
    return size == 0 ? copy : memcpy(copy, bytes, size);
}

char *arena_text(struct arena *arena, const char *text)
{
    return text == NULL ? NULL : arena_copy(arena, text, strlen(text) + 1);
}

ProtobufCBinaryData arena_pack(struct arena *arena, const ProtobufCMessage *message)
{
    uint8_t *bytes = take(arena, protobuf_c_message_get_packed_size(message));
    return (ProtobufCBinaryData){protobuf_c_message_pack(message, bytes), bytes};
}

static void *take_for_protobuf(void *arena, size_t size)
{
    return take(arena, size);
}

static void keep(G_GNUC_UNUSED void *arena, G_GNUC_UNUSED void *pointer)
{
}

void *arena_unpack(struct arena *arena, const ProtobufCMessageDescriptor *type,
                   ProtobufCBinaryData bytes)
{
    ProtobufCAllocator allocator = {take_for_protobuf, keep, arena};
    return protobuf_c_message_unpack(type, &allocator, bytes.len, bytes.data);
}
