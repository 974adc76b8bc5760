#include "base/secrets.h"

#include "base/log.h"
#include "base/settings.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>

enum {
    VERSION = 1,
    KEY_BYTES = 32,
    NONCE_BYTES = 12,
    TAG_BYTES = 16
};
enum {
    HEAD_BYTES = 1 + NONCE_BYTES
};

static void *load_keys(G_GNUC_UNUSED void *unused)
{
    const char *setting = setting_text(SETTING_SECRET_KEYS);
    GPtrArray *keys = g_ptr_array_new();
    g_auto(GStrv) texts = g_strsplit_set(setting == NULL ? "" : setting, ", \n", 0);
    for (char **text = texts; *text != NULL; text++) {
        if (**text == '\0')
            continue;
        size_t size = 0;
        g_ptr_array_add(keys, g_base64_decode(*text, &size));
        if (size != KEY_BYTES)
            log_fatal("each of SANAD_SECRET_KEYS must be 32 bytes in base64, as from `openssl rand "
                      "-base64 32`");
    }
    return keys;
}

static const GPtrArray *keys(void)
{
    static GOnce loaded = G_ONCE_INIT;
    return g_once(&loaded, load_keys, NULL);
}

bool secrets_available(void)
{
    return keys()->len > 0;
}

/* `sealed` has its nonce; its tag is written when sealing and checked when opening. */
static bool run_cipher(bool sealing, const uint8_t *key, struct id station_id, uint8_t *sealed,
                       uint8_t *plain, size_t size)
{
    uint8_t *hidden = sealed + HEAD_BYTES;
    uint8_t *out = sealing ? hidden : plain;
    int written = 0;
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    bool done =
        cipher != NULL &&
        EVP_CipherInit_ex(cipher, EVP_aes_256_gcm(), NULL, key, sealed + 1, sealing) &&
        EVP_CipherUpdate(cipher, NULL, &written, station_id.bytes, ID_BYTES) &&
        EVP_CipherUpdate(cipher, out, &written, sealing ? plain : hidden, (int)size) &&
        (sealing || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_SET_TAG, TAG_BYTES, hidden + size)) &&
        EVP_CipherFinal_ex(cipher, out + size, &written) > 0 &&
        (!sealing || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_GCM_GET_TAG, TAG_BYTES, hidden + size));
    EVP_CIPHER_CTX_free(cipher);
    return done;
}

ProtobufCBinaryData secret_seal(struct arena *arena, struct id station_id, const char *text)
{
    size_t size = strlen(text);
    ProtobufCBinaryData sealed = {HEAD_BYTES + size + TAG_BYTES, NULL};
    sealed.data = arena_zeroed(arena, sealed.len);
    sealed.data[0] = VERSION;
    random_bytes(sealed.data + 1, NONCE_BYTES);
    if (!secrets_available() ||
        !run_cipher(true, keys()->pdata[0], station_id, sealed.data, (uint8_t *)text, size))
        g_error("cannot seal a secret");
    return sealed;
}

char *secret_open(struct arena *arena, struct id station_id, ProtobufCBinaryData sealed)
{
    if (sealed.len < HEAD_BYTES + TAG_BYTES || sealed.data[0] != VERSION)
        return NULL;
    size_t size = sealed.len - HEAD_BYTES - TAG_BYTES;
    uint8_t *plain = arena_zeroed(arena, size + 1);
    for (unsigned i = 0; i < keys()->len; i++)
        if (run_cipher(false, keys()->pdata[i], station_id, sealed.data, plain, size))
            return (char *)plain;
    return NULL;
}

struct digest hmac_sha256(const void *key, size_t key_size, const void *bytes, size_t size)
{
    struct digest digest;
    if (HMAC(EVP_sha256(), key, (int)key_size, bytes, size, digest.bytes, NULL) == NULL)
        g_error("OpenSSL cannot compute HMAC-SHA256");
    return digest;
}
