/* Secrets that must be read back, such as a provider's key, are sealed with AES-256-GCM under
 * SANAD_SECRET_KEYS before they reach Kafka or the database. A sealed secret opens only for the
 * station that it was sealed for. Safe on any thread, after settings_load.
 *
 * Sealed, it is a version byte (1), a 12-byte nonce, the ciphertext and a 16-byte tag. */
#pragma once

#include "base/arena.h"
#include "base/digest.h"
#include "base/id.h"

/* Whether SANAD_SECRET_KEYS is set. Exits if it is not valid. */
bool secrets_available(void);

/* With the first key, which there must be. */
ProtobufCBinaryData secret_seal(struct arena *arena, struct id station_id, const char *text);
/* With whichever key fits; NULL if none does. */
char *secret_open(struct arena *arena, struct id station_id, ProtobufCBinaryData sealed);

struct digest hmac_sha256(const void *key, size_t key_size, const void *bytes, size_t size);
