/* What makes two requests the same one. Sharing a record, matching a reply and the cache all go by
 * the whole of it, so none of them can show one member another's outcome. */
#pragma once

#include "base/digest.h"
#include "base/id.h"

struct identity {
    struct id key, member_id;
    struct digest fingerprint; /* which covers the operation */
    int32_t station;
};

static inline struct identity identity_of(int32_t station, ProtobufCBinaryData key,
                                          ProtobufCBinaryData member_id,
                                          ProtobufCBinaryData fingerprint)
{
    struct identity identity = {id_of(key), id_of(member_id), .station = station};
    if (fingerprint.len == DIGEST_BYTES)
        memcpy(identity.fingerprint.bytes, fingerprint.data, DIGEST_BYTES);
    return identity;
}

static inline unsigned identity_hash(const void *pointer)
{
    const struct identity *identity = pointer;
    return id_hash(&identity->key) ^ id_hash(&identity->fingerprint);
}

static inline int identity_matches(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct identity)) == 0;
}
