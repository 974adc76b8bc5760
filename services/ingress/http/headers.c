#include "ingress/http/headers.h"

#include <stdlib.h>

static bool is_named(const char *text, const char *name)
{
    return g_ascii_strcasecmp(text, name) == 0;
}

static bool is_token(const char *name)
{
    const char *end = name;
    while (g_ascii_isalnum(*end) || (*end != '\0' && strchr("!#$%&'*+-.^_`|~", *end) != NULL))
        end++;
    return end != name && *end == '\0';
}

static const char *bearer_token(const char *authorization)
{
    const char scheme[] = "Bearer ";
    if (g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return NULL;
    return authorization + strlen(scheme) + strspn(authorization + strlen(scheme), " ");
}

/* Arabic or English, whichever the client rates higher, or names first. */
static enum language preferred_language(const char *accept_language)
{
    enum language best = LANGUAGE_ENGLISH;
    double best_quality = 0;
    g_autofree char *lowered = g_ascii_strdown(accept_language, -1);
    g_auto(GStrv) ranges = g_strsplit(lowered, ",", 0);
    for (char **range = ranges; *range != NULL; range++) {
        const char *tag = g_strstrip(*range);
        const char *rating = strstr(tag, "q=");
        double quality = rating == NULL ? 1 : g_ascii_strtod(rating + strlen("q="), NULL);
        bool arabic = g_str_has_prefix(tag, "ar");
        if ((arabic || g_str_has_prefix(tag, "en")) && !g_ascii_isalpha(tag[2]) &&
            quality > best_quality) {
            best = arabic ? LANGUAGE_ARABIC : LANGUAGE_ENGLISH;
            best_quality = quality;
        }
    }
    return best;
}

/* RFC 7240: what is not understood is ignored, and of two the first counts. */
static void read_preferences(const char *prefer, struct headers *headers)
{
    g_auto(GStrv) preferences = g_strsplit(prefer, ",", 0);
    for (char **preference = preferences; *preference != NULL; preference++) {
        (*preference)[strcspn(*preference, ";")] = '\0';
        g_auto(GStrv) parts = g_strsplit(g_strdelimit(*preference, "\"", ' '), "=", 2);
        if (parts[0] == NULL)
            continue;
        const char *name = g_strstrip(parts[0]);
        guint64 seconds = 0;
        if (is_named(name, "respond-async"))
            headers->respond_async = true;
        else if (is_named(name, "wait") && headers->wait_s < 0 && parts[1] != NULL &&
                 g_ascii_string_to_unsigned(g_strstrip(parts[1]), 10, 0, G_MAXUINT64, &seconds,
                                            NULL))
            headers->wait_s = (int)MIN(seconds, G_MAXINT);
    }
}

enum single_header {
    AUTHORIZATION,
    IDEMPOTENCY_KEY,
    CONTENT_LENGTH,
    TRANSFER_ENCODING,
    CONTENT_ENCODING,
    HOST,
    SINGLE_HEADERS,
};

static const char *const single_names[SINGLE_HEADERS] = {"Authorization",    "Idempotency-Key",
                                                         "Content-Length",   "Transfer-Encoding",
                                                         "Content-Encoding", "Host"};

enum problem headers_read(const struct evkeyvalq *list, struct headers *headers)
{
    *headers = (struct headers){.wait_s = -1};
    const char *singles[SINGLE_HEADERS] = {0};
    bool malformed = false;
    for (const struct evkeyval *header = list->tqh_first; header != NULL;
         header = header->next.tqe_next) {
        enum single_header single = 0;
        while (single < SINGLE_HEADERS && !is_named(header->key, single_names[single]))
            single++;
        if (single < SINGLE_HEADERS) {
            malformed |= singles[single] != NULL;
            singles[single] = header->value;
        } else if (is_named(header->key, "Accept-Language")) {
            headers->language = preferred_language(header->value);
        } else if (is_named(header->key, "Prefer")) {
            read_preferences(header->value, headers);
        } else {
            malformed |= !is_token(header->key);
        }
    }
    headers->token = singles[AUTHORIZATION] == NULL ? NULL : bearer_token(singles[AUTHORIZATION]);
    headers->idempotency_key = singles[IDEMPOTENCY_KEY];

    const char *length = singles[CONTENT_LENGTH];
    malformed |= length != NULL && length[strspn(length, "0123456789")] != '\0';
    const char *framing = singles[TRANSFER_ENCODING];
    if (malformed || (framing != NULL && (!is_named(framing, "chunked") || length != NULL)))
        return HTTP_MALFORMED;
    bool encoded =
        singles[CONTENT_ENCODING] != NULL && !is_named(singles[CONTENT_ENCODING], "identity");
    return encoded ? ENCODING_UNSUPPORTED : PROBLEM_NONE;
}

enum problem key_parse(const char *text, struct id *key)
{
    if (text == NULL)
        return IDEMPOTENCY_KEY_MISSING;
    size_t length = strlen(text);
    if (length >= 2 && text[0] == '"' && text[length - 1] == '"') {
        text++;
        length -= 2;
    }
    return id_parse(text, length, key) && id_is_set(*key) ? PROBLEM_NONE : IDEMPOTENCY_KEY_INVALID;
}
