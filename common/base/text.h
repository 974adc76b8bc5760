/* Text as people type it, in Arabic or English. Input is valid UTF-8. */
#pragma once

#include "base/id.h"

#include <glib.h>

/* In place: digits of any script become ASCII, as does the Arabic decimal mark; the Arabic
 * thousands mark becomes `thousands_mark`; invisible formatting, such as direction marks, goes. */
void text_plain_digits(char *text, char thousands_mark);

/* In place, without the white space around it. Returns its new start. */
char *text_trim(char *text);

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
