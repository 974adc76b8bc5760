#include "ingress/cache.h"

struct cached {
    struct identity identity;
    struct outcome outcome;
    struct cached *newer;
    uint8_t answer[];
};

struct cache {
    GHashTable *outcomes;
    struct cached *oldest, *newest;
    size_t most;
};

struct cache *cache_new(size_t most)
{
    struct cache *cache = g_new0(struct cache, 1);
    cache->outcomes = g_hash_table_new_full(identity_hash, identity_matches, g_free, NULL);
    cache->most = most;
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
}

void cache_keep(struct cache *cache, const struct identity *identity, const struct outcome *outcome)
{
    if (g_hash_table_contains(cache->outcomes, identity))
        return;
    struct cached *cached = g_malloc(sizeof *cached + outcome->answer.len);
    *cached = (struct cached){.identity = *identity, .outcome = *outcome};
    cached->outcome.code = outcome->code == NULL ? NULL : g_intern_string(outcome->code);
    cached->outcome.answer.data = cached->answer;
    cached->outcome.replayed = true;
    if (outcome->answer.len > 0)
        memcpy(cached->answer, outcome->answer.data, outcome->answer.len);

    g_hash_table_add(cache->outcomes, cached);
    *(cache->newest == NULL ? &cache->oldest : &cache->newest->newer) = cached;
    cache->newest = cached;
    if (g_hash_table_size(cache->outcomes) > cache->most) {
        struct cached *oldest = cache->oldest;
        cache->oldest = oldest->newer;
        g_hash_table_remove(cache->outcomes, oldest);
    }
}

const struct outcome *cache_find(const struct cache *cache, const struct identity *identity)
{
    const struct cached *cached = g_hash_table_lookup(cache->outcomes, identity);
    return cached == NULL ? NULL : &cached->outcome;
}
