/* The latest stored outcomes. They never change, so a storm of retries needs neither Kafka nor
 * PostgreSQL. One thread. */
#pragma once

#include "ingress/commands/identity.h"
#include "worker/outcome.h"

struct cache;

/* It holds `most` outcomes, or fewer if they are large. */
struct cache *cache_new(size_t most);
void cache_free(struct cache *cache);
void cache_clear(struct cache *cache);

/* Copies the outcome, and forgets the oldest if it is full. */
void cache_keep(struct cache *cache, const struct identity *identity,
                const struct outcome *outcome);
/* NULL if it is not there. Valid until the next cache_keep. */
const struct outcome *cache_find(const struct cache *cache, const struct identity *identity);
