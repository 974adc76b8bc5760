/* Comparing and quoting text. Input is valid UTF-8. */
#pragma once

#include "base/id.h"

#include <glib.h>

/* Without case, spaces or compatibility forms, for comparing. The caller frees it. */
char *text_folded(const char *text);

/* One id for all spellings of `name` within `scope`, which may be NULL. These ids are stored. */
struct id text_digest(const char *scope, const char *name);

/* NULL for an empty or absent text. */
static inline const char *text_or_null(const char *text)
{
    return text != NULL && *text != '\0' ? text : NULL;
}

/* Appends `text` as a JSON string. */
void text_append_json(GString *out, const char *text);
