#include "ingress/commands/cache.h"

/* More than a payment's entry takes. The floor lets a cache of a few outcomes hold large ones. */
#define AVERAGE_BYTES ((size_t)256)
#define LEAST_BYTES ((size_t)1024 * 1024)

struct cached {
    struct identity identity;
    struct outcome outcome;
    struct cached *newer;
    uint8_t answer[];
};

struct cache {
    GHashTable *outcomes;
    struct cached *oldest, *newest;
    size_t most, most_bytes, bytes;
};

struct cache *cache_new(size_t most)
{
    struct cache *cache = g_new0(struct cache, 1);
    cache->outcomes = g_hash_table_new_full(identity_hash, identity_matches, g_free, NULL);
    cache->most = most;
    cache->most_bytes = MAX(most * AVERAGE_BYTES, LEAST_BYTES);
    return cache;
}

void cache_free(struct cache *cache)
{
    g_hash_table_unref(cache->outcomes);
    g_free(cache);
}

void cache_clear(struct cache *cache)
{
    g_hash_table_remove_all(cache->outcomes);
    cache->oldest = cache->newest = NULL;
    cache->bytes = 0;
}

static size_t bytes_for(const struct outcome *outcome)
{
    return sizeof(struct cached) + outcome->answer.len;
}

static void forget_oldest(struct cache *cache)
{
    struct cached *oldest = cache->oldest;
    cache->oldest = oldest->newer;
    cache->bytes -= bytes_for(&oldest->outcome);
    g_hash_table_remove(cache->outcomes, oldest);
}

void cache_keep(struct cache *cache, const struct identity *identity, const struct outcome *outcome)
{
    if (bytes_for(outcome) > cache->most_bytes || g_hash_table_contains(cache->outcomes, identity))
        return;
    struct cached *cached = g_malloc(bytes_for(outcome));
    *cached = (struct cached){.identity = *identity, .outcome = *outcome};
    cached->outcome.code = outcome->code == NULL ? NULL : g_intern_string(outcome->code);
    cached->outcome.answer.data = cached->answer;
    cached->outcome.replayed = true;
    if (outcome->answer.len > 0)
        memcpy(cached->answer, outcome->answer.data, outcome->answer.len);

    g_hash_table_add(cache->outcomes, cached);
    *(cache->newest == NULL ? &cache->oldest : &cache->newest->newer) = cached;
    cache->newest = cached;
    cache->bytes += bytes_for(outcome);
    while (g_hash_table_size(cache->outcomes) > cache->most || cache->bytes > cache->most_bytes)
        forget_oldest(cache);
}

const struct outcome *cache_find(const struct cache *cache, const struct identity *identity)
{
    const struct cached *cached = g_hash_table_lookup(cache->outcomes, identity);
    return cached == NULL ? NULL : &cached->outcome;
}
