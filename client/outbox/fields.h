/* Reading JSON whose fields may be absent. Any object may be NULL. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* NULL unless it is a string. */
static inline const char *text_in(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static inline int64_t integer_in(const json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

static inline bool flag_in(const json_t *object, const char *name)
{
    return json_is_true(json_object_get(object, name));
}

/* Absent and null are alike. */
static inline bool has_field(const json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);
    return value != NULL && !json_is_null(value);
}

static inline bool same_text(const char *a, const char *b)
{
    return a != NULL && b != NULL && strcmp(a, b) == 0;
}

/* The first object of the array whose field `name` is `text`, or NULL. */
static inline json_t *element_with(const json_t *array, const char *name, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (same_text(text_in(json_array_get(array, i), name), text))
            return json_array_get(array, i);
    return NULL;
}
