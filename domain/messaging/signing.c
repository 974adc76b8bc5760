#include "messaging/signing.h"

#include "base/secrets.h"
#include "core/decimal.h"

#define PREFIX "whsec_"

enum {
    SHORTEST_KEY = 24,
    LONGEST_KEY = 64
};

GBytes *signing_key(const char *secret)
{
    if (secret == NULL || !g_str_has_prefix(secret, PREFIX))
        return NULL;
    const char *base64 = secret + strlen(PREFIX);
    size_t size = 0;
    g_autofree uint8_t *key = g_base64_decode(base64, &size);
    /* GLib skips what is not base64, which a receiver's decoder might not. */
    g_autofree char *again = g_base64_encode(key, size);
    bool valid = size >= SHORTEST_KEY && size <= LONGEST_KEY && g_str_equal(again, base64);
    return valid ? g_bytes_new(key, size) : NULL;
}

void append_signature(GString *out, GBytes *key, const char *id, int64_t unix_seconds,
                      const char *body)
{
    g_autofree char *content = g_strjoin(".", id, decimal_fixed(unix_seconds, 0).text, body, NULL);
    struct digest mac =
        hmac_sha256(g_bytes_get_data(key, NULL), g_bytes_get_size(key), content, strlen(content));
    g_autofree char *base64 = g_base64_encode(mac.bytes, DIGEST_BYTES);
    g_string_append(g_string_append(out, "v1,"), base64);
}
