#include "ingress/auth/rate.h"

#include "base/times.h"
#include "core/decimal.h"

enum {
    FIRST_SWEEP = 1024
};

struct rates {
    double per_second, burst;
    GHashTable *buckets;
    unsigned sweep_at; /* this many buckets */
};

/* A device's id is chosen by a client, so it is unique only within its station. */
struct bucket {
    struct id device_id;
    int32_t station;
    double tokens;
    int64_t filled_at;
};

static unsigned bucket_hash(const void *bucket)
{
    return id_hash(&((const struct bucket *)bucket)->device_id);
}

static int bucket_matches(const void *first, const void *second)
{
    const struct bucket *a = first, *b = second;
    return a->station == b->station && id_equal(a->device_id, b->device_id);
}

struct rates *rates_new(int64_t per_second, int64_t burst)
{
    struct rates *rates = g_new(struct rates, 1);
    *rates = (struct rates){(double)per_second, (double)burst,
                            g_hash_table_new_full(bucket_hash, bucket_matches, g_free, NULL),
                            FIRST_SWEEP};
    return rates;
}

void rates_free(struct rates *rates)
{
    g_hash_table_unref(rates->buckets);
    g_free(rates);
}

static struct bucket *refill(const struct rates *rates, struct bucket *bucket)
{
    int64_t now = g_get_monotonic_time();
    double earned = (double)(now - bucket->filled_at) * rates->per_second / SECOND;
    bucket->tokens = MIN(bucket->tokens + earned, rates->burst);
    bucket->filled_at = now;
    return bucket;
}

/* A full bucket is the same as none. */
static gboolean is_full(void *bucket, void *unused G_GNUC_UNUSED, void *pointer)
{
    const struct rates *rates = pointer;
    return refill(rates, bucket)->tokens >= rates->burst;
}

static struct bucket *bucket_of(struct rates *rates, const struct exchange *exchange)
{
    struct bucket fresh = {exchange->caller.device_id, exchange->caller.station, rates->burst, 0};
    struct bucket *bucket = g_hash_table_lookup(rates->buckets, &fresh);
    if (bucket == NULL) {
        if (g_hash_table_size(rates->buckets) >= rates->sweep_at) {
            g_hash_table_foreach_remove(rates->buckets, is_full, rates);
            rates->sweep_at = MAX(2 * g_hash_table_size(rates->buckets), FIRST_SWEEP);
        }
        bucket = g_memdup2(&fresh, sizeof fresh);
        g_hash_table_add(rates->buckets, bucket);
    }
    return refill(rates, bucket);
}

static bool admit(struct rates *rates, struct exchange *exchange)
{
    struct bucket *bucket = bucket_of(rates, exchange);
    if (bucket->tokens >= 1) {
        bucket->tokens--;
        return true;
    }
    int64_t wait_s = (int64_t)((1 - bucket->tokens) / rates->per_second) + 1;
    exchange_add_header(exchange, "Retry-After", decimal_fixed(wait_s, 0).text);
    exchange_refuse(exchange, RATE_LIMITED);
    return false;
}

bool rate_admit(struct exchange *exchange)
{
    const struct ingress *ingress = exchange->ingress;
    return (exchange->writes || admit(ingress->read_rates, exchange)) &&
           admit(ingress->rates, exchange);
}

void rate_charge(const struct exchange *exchange, size_t cost)
{
    bucket_of(exchange->ingress->rates, exchange)->tokens -= (double)cost;
}
