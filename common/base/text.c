#include "base/text.h"

#include <jansson.h>

char *text_folded(const char *text)
{
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    char *folded = g_utf8_casefold(composed, -1);
    char *out = folded;
    for (const char *next = folded; *next != '\0';) {
        gunichar letter = g_utf8_get_char(next);
        next = g_utf8_next_char(next);
        if (!g_unichar_isspace(letter))
            out += g_unichar_to_utf8(letter, out);
    }
    *out = '\0';
    return folded;
}

struct id text_digest(const char *scope, const char *name)
{
    g_autofree char *folded_scope = text_folded(scope == NULL ? "" : scope);
    g_autofree char *folded_name = text_folded(name);
    g_autofree char *both = g_strconcat(folded_scope, " ", folded_name, NULL);
    return id_digest(both, strlen(both));
}

static int append(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void text_append_json(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *string = json_string_nocheck(valid);
    json_dump_callback(string, append, out, JSON_ENCODE_ANY);
    json_decref(string);
}
