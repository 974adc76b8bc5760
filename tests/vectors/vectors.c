#include "vectors/vectors.h"

#include <glib.h>

json_t *vectors(const char *subject, const char *list)
{
    static json_t *files;
    if (files == NULL)
        files = json_object();
    if (json_object_get(files, subject) == NULL) {
        g_autofree char *path = g_strdup_printf("%s/%s.json", SANAD_VECTORS_DIR, subject);
        json_object_set_new(files, subject, json_load_file(path, 0, NULL));
    }
    json_t *found = json_object_get(json_object_get(files, subject), list);
    if (json_array_size(found) == 0)
        g_error("%s.json cannot be read, or has no %s", subject, list);
    return found;
}

json_t *vector_after(const json_t *list, const json_t *vector)
{
    size_t place = 0;
    while (json_array_get(list, place) != vector)
        place++;
    return json_array_get(list, place + 1);
}

const char *vector_text(const json_t *vector, const char *name)
{
    return json_string_value(json_object_get(vector, name));
}

int vector_number(const json_t *vector, const char *name)
{
    return (int)json_integer_value(json_object_get(vector, name));
}

bool vector_finds(const json_t *query, const char *name)
{
    const json_t *names = json_object_get(query, "finds");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (g_str_equal(json_string_value(json_array_get(names, i)), name))
            return true;
    return false;
}
