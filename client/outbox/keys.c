#include "outbox/keys.h"

#include <ctype.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <string.h>

enum {
    KEY_BYTES = 16,
    KEY_LENGTH = SANAD_KEY_SIZE - 1
};

static const char SHAPE[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

/* 7b1c5e0a-93d4-4f62-8a57-c2e9d0b6f418. Derived keys are in receipts for ever: never change it. */
static const uint8_t NAMESPACE[KEY_BYTES] = {0x7b, 0x1c, 0x5e, 0x0a, 0x93, 0xd4, 0x4f, 0x62,
                                             0x8a, 0x57, 0xc2, 0xe9, 0xd0, 0xb6, 0xf4, 0x18};

static struct key key_of(uint8_t *bytes, unsigned version)
{
    bytes[6] = (uint8_t)((bytes[6] & 0x0fU) | version << 4);
    bytes[8] = (uint8_t)((bytes[8] & 0x3fU) | 0x80);
    struct key key = {""};
    for (size_t i = 0, at = 0; i < KEY_BYTES; i++, at += 2) {
        if (SHAPE[at] == '-')
            key.text[at++] = '-';
        (void)snprintf(key.text + at, 3, "%02x", bytes[i]);
    }
    return key;
}

struct key key_random(void)
{
    uint8_t bytes[KEY_BYTES];
    return RAND_bytes(bytes, sizeof bytes) == 1 ? key_of(bytes, 4) : (struct key){""};
}

static struct key parse_span(const char *text, size_t length)
{
    struct key key = {""};
    for (size_t i = 0; length == KEY_LENGTH && i < length; i++) {
        if (SHAPE[i] == '-' ? text[i] != '-' : !isxdigit((unsigned char)text[i]))
            return (struct key){""};
        key.text[i] = (char)tolower((unsigned char)text[i]);
    }
    return key;
}

struct key key_parse(const char *text)
{
    return parse_span(text, text == NULL ? 0 : strlen(text));
}

struct key key_in_path(const char *path)
{
    struct key key = {""};
    while (key_text(&key) == NULL && (path = strchr(path, '/')) != NULL) {
        path++;
        key = parse_span(path, strcspn(path, "/"));
    }
    return key;
}

/* RFC 9562's name-based UUIDv8. The name is the queue, a zero byte and the item's id. */
int32_t sanad_derive_key(const char *queue, const char *item_id, char *key)
{
    if (queue == NULL || item_id == NULL || *item_id == '\0' || key == NULL)
        return SANAD_INVALID;
    uint8_t digest[EVP_MAX_MD_SIZE];
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool hashed = hash != NULL && EVP_DigestInit(hash, EVP_sha256()) &&
                  EVP_DigestUpdate(hash, NAMESPACE, sizeof NAMESPACE) &&
                  EVP_DigestUpdate(hash, queue, strlen(queue) + 1) &&
                  EVP_DigestUpdate(hash, item_id, strlen(item_id)) &&
                  EVP_DigestFinal(hash, digest, NULL);
    EVP_MD_CTX_free(hash);
    if (!hashed)
        return SANAD_STORAGE;
    memcpy(key, key_of(digest, 8).text, SANAD_KEY_SIZE);
    return SANAD_OK;
}
