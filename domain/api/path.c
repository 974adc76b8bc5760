#include "api/path.h"

#include <glib.h>

static const char HOLE[] = "{id}";

bool path_match(const char *pattern, const char *path, struct id *id)
{
    *id = NO_ID;
    for (; *pattern != '\0' && *pattern == *path && *pattern != HOLE[0]; pattern++)
        path++;
    if (*pattern != HOLE[0])
        return *pattern == *path;
    size_t length = strcspn(path, "/");
    return g_str_equal(pattern + strlen(HOLE), path + length) && id_parse(path, length, id);
}

char *path_fill(const char *pattern, struct id id)
{
    GString *path = g_string_new(pattern);
    g_string_replace(path, HOLE, id_text(id).text, 1);
    return g_string_free(path, FALSE);
}
