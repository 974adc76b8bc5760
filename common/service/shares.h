/* A limited amount of something, shared between stations. A station may take more only while it
 * holds less than is left free. So one alone gets half, n that all want more get 1/(n+1) each, and
 * some is left for a station that holds none. Pure; one thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The rule itself. `used` is what all stations hold, this one included. */
static inline bool share_has_room(size_t held, size_t used, size_t capacity)
{
    return used + held < capacity;
}

struct shares;

struct shares *shares_new(size_t capacity);
void shares_free(struct shares *shares);

bool shares_have_room(const struct shares *shares, int32_t station);
/* The same, for work that should go on after the rest is refused: one alone gets two thirds. */
bool shares_have_reserve(const struct shares *shares, int32_t station);
size_t shares_held(const struct shares *shares, int32_t station);
size_t shares_used(const struct shares *shares);

/* Taking never fails, so work that was admitted is counted whole, even past the share. */
void shares_take(struct shares *shares, int32_t station, size_t amount);
void shares_give_back(struct shares *shares, int32_t station, size_t amount);
