#include "documents/draft.h"

void add_fault(GString *faults, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(faults, format, arguments);
    va_end(arguments);
    g_string_append_c(faults, '\n');
}

void merge(json_t *object, json_t *more, const char *place, GString *faults)
{
    FOR_EACH_MEMBER (at, more) {
        const char *key = json_object_iter_key(at);
        json_t *added = json_object_iter_value(at);
        json_t *present = json_object_get(object, key);
        g_autofree char *inner = g_strdup_printf("%s %s", place, key);
        if (present == NULL)
            json_object_set(object, key, added);
        else if (json_is_object(present) && json_is_object(added))
            merge(present, json_incref(added), inner, faults);
        else if (json_is_array(present) && json_is_array(added))
            json_array_extend(present, added);
        else
            add_fault(faults, "%s is given twice", inner);
    }
    json_decref(more);
}

json_t *member_object(json_t *object, const char *key)
{
    if (json_object_get(object, key) == NULL)
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

const char *member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

json_t *reference(const char *kind, const char *name)
{
    return json_pack("{s:s+++}", "$ref", "#/components/", kind, "/", name);
}
