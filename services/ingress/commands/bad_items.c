#include "ingress/commands/bad_items.h"

#include "api/request.h"
#include "base/json_scan.h"

/* The upload's items are inside the body's object and its array. */
enum {
    ITEM_DEPTH = 2
};

struct rewrite {
    struct arena *arena;
    GString *text;
    const char *copied; /* how much of the body is in `text` */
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

static void check_item(struct rewrite *rewrite, size_t place, const char *start, const char *end)
{
    struct complaint complaint;
    g_autoptr(json_t) item = request_parse(start, (size_t)(end - start), &complaint);
    if (item != NULL)
        return;
    rewrite->complaints[place] = arena_copy(rewrite->arena, &complaint, sizeof complaint);
    g_string_append_len(rewrite->text, rewrite->copied, start - rewrite->copied);
    append_key_alone(rewrite->text, start, (size_t)(end - start));
    rewrite->copied = end;
}

json_t *parse_around_bad_items(struct arena *arena, const char *bytes, size_t size,
                               const struct complaint *complaints[MOST_OPERATIONS])
{
    g_autoptr(GString) text = g_string_sized_new(size);
    struct rewrite rewrite = {arena, text, bytes, complaints};
    const char *end = bytes + size;
    const char *item = bytes;
    size_t place = 0;
    int depth = 0;
    for (const char *at = bytes;
         place < MOST_OPERATIONS && (at = json_next_delimiter(at, end)) < end; at++) {
        if (*at == ',')
            place += depth == ITEM_DEPTH;
        else if (*at == '{' || *at == '[')
            item = depth++ == ITEM_DEPTH ? at : item;
        else if (--depth == ITEM_DEPTH)
            check_item(&rewrite, place, item, at + 1);
    }
    if (rewrite.copied == bytes)
        return NULL;
    g_string_append_len(text, rewrite.copied, end - rewrite.copied);
    return request_parse(text->str, text->len, &(struct complaint){0});
}
