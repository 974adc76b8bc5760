#include "ingress/commands/salvage.h"

#include "api/request.h"

/* Inside the body's object and its array. */
enum {
    ITEM_DEPTH = 2
};

struct salvage {
    struct arena *arena;
    GString *mended;
    const char *copied; /* how far the body is in `mended` */
    const struct complaint **complaints;
};

static void append_key_alone(GString *out, const char *item, size_t size)
{
    g_autoptr(GRegex) key =
        g_regex_new("\"key\"\\s*:\\s*\"[0-9A-Fa-f-]{36}\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool found = g_regex_match_full(key, item, (gssize)size, 0, 0, &match, NULL);
    g_autofree char *member = found ? g_match_info_fetch(match, 0) : NULL;
    g_string_append_printf(out, "{%s}", found ? member : "");
}

static void check_item(struct salvage *salvage, size_t place, const char *start, const char *end)
{
    struct complaint complaint;
    g_autoptr(json_t) item = request_parse(start, (size_t)(end - start), &complaint);
    if (item != NULL)
        return;
    salvage->complaints[place] = arena_copy(salvage->arena, &complaint, sizeof complaint);
    g_string_append_len(salvage->mended, salvage->copied, start - salvage->copied);
    append_key_alone(salvage->mended, start, (size_t)(end - start));
    salvage->copied = end;
}

/* This only finds where items begin and end. jansson still judges every byte that is used. */
json_t *salvage_upload(struct arena *arena, const char *bytes, size_t size,
                       const struct complaint *complaints[MOST_OPERATIONS])
{
    g_autoptr(GString) mended = g_string_sized_new(size);
    struct salvage salvage = {arena, mended, bytes, complaints};
    const char *item = bytes;
    size_t place = 0;
    int depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < size && place < MOST_OPERATIONS; i++) {
        char byte = bytes[i];
        if (in_string && byte == '\\')
            i++;
        else if (byte == '"' || in_string)
            in_string ^= byte == '"';
        else if ((byte == '{' || byte == '[') && depth++ == ITEM_DEPTH)
            item = bytes + i;
        else if ((byte == '}' || byte == ']') && --depth == ITEM_DEPTH)
            check_item(&salvage, place, item, bytes + i + 1);
        else if (byte == ',' && depth == ITEM_DEPTH)
            place++;
    }
    if (salvage.copied == bytes)
        return NULL;
    g_string_append_len(mended, salvage.copied, bytes + size - salvage.copied);
    return request_parse(mended->str, mended->len, &(struct complaint){0});
}
