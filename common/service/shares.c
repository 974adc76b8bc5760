#include "service/shares.h"

#include <glib.h>

struct shares {
    GHashTable *held; /* station -> amount, for those that hold any */
    size_t used, capacity;
};

struct shares *shares_new(size_t capacity)
{
    struct shares *shares = g_new(struct shares, 1);
    *shares = (struct shares){g_hash_table_new(NULL, NULL), 0, capacity};
    return shares;
}

void shares_free(struct shares *shares)
{
    g_hash_table_unref(shares->held);
    g_free(shares);
}

size_t shares_held(const struct shares *shares, int32_t station)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(shares->held, GINT_TO_POINTER(station)));
}

static void set_held(struct shares *shares, int32_t station, size_t amount)
{
    if (amount == 0)
        g_hash_table_remove(shares->held, GINT_TO_POINTER(station));
    else
        g_hash_table_insert(shares->held, GINT_TO_POINTER(station), GSIZE_TO_POINTER(amount));
}

bool shares_have_room(const struct shares *shares, int32_t station)
{
    return share_has_room(shares_held(shares, station), shares->used, shares->capacity);
}

bool shares_have_reserve(const struct shares *shares, int32_t station)
{
    return share_has_room(shares_held(shares, station) / 2, shares->used, shares->capacity);
}

size_t shares_used(const struct shares *shares)
{
    return shares->used;
}

void shares_take(struct shares *shares, int32_t station, size_t amount)
{
    set_held(shares, station, shares_held(shares, station) + amount);
    shares->used += amount;
}

void shares_give_back(struct shares *shares, int32_t station, size_t amount)
{
    size_t held = shares_held(shares, station);
    g_assert(held >= amount);
    set_held(shares, station, held - amount);
    shares->used -= amount;
}
