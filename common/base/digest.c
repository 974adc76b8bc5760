#include "base/digest.h"

#include <glib.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

/* Fetching the algorithm costs more than hashing a request, so it is done once. */
static void *fetch_sha256(G_GNUC_UNUSED void *unused)
{
    return EVP_MD_fetch(NULL, "SHA256", NULL);
}

struct digest digest_of(const void *bytes, size_t size)
{
    static GOnce sha256 = G_ONCE_INIT;
    struct digest digest;
    if (EVP_Digest(bytes, size, digest.bytes, NULL, g_once(&sha256, fetch_sha256, NULL), NULL) != 1)
        g_error("OpenSSL cannot compute SHA-256");
    return digest;
}

struct digest_text digest_text(const uint8_t bytes[DIGEST_BYTES])
{
    struct digest_text out;
    char *next = out.text;
    for (size_t i = 0; i < DIGEST_BYTES; i++)
        next = hex_write(next, bytes[i]);
    *next = '\0';
    return out;
}

void random_bytes(void *bytes, size_t size)
{
    if (RAND_bytes(bytes, (int)size) != 1)
        g_error("the system has no randomness to give");
}
