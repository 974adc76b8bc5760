/* The arithmetic of an invoice. */
#pragma once

#include "base/arena.h"
#include "books/rows.h"
#include "commands.pb-c.h"

struct usage {
    struct numbers prices, limits; /* as a tariff has them */
    int64_t before;                /* consumed earlier in the cycle */
    int64_t consumption;
    int64_t fee;
    int currency_digits;
};

struct bill {
    Sanad__InvoiceLine **lines;
    size_t line_count;
    int64_t amount;
};

/* A line for each block that the consumption reaches, each rounded once, and one for any fee.
 * False if the amount is past the limit for money. */
bool price_usage(struct arena *arena, const struct usage *usage, struct bill *bill);

/* The first day of the billing cycle that holds this instant, as YYYYMMDD. */
int64_t cycle_of(const struct station *station, int64_t effective_at);
