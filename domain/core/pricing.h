/* The arithmetic of an invoice. No input is negative. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_BLOCKS = 20
};

/* A flat price is one block. The last block has no limit. */
struct blocks {
    size_t count;
    const int64_t *prices, *limits;
};

struct usage {
    struct blocks blocks;
    int64_t consumption;
    int64_t cycle_fee;
    int currency_digits;
};

/* What a meter's invoices have used of one billing cycle. */
struct cycle_use {
    int64_t consumption;
    bool fee_charged;
};

struct energy_line {
    int64_t consumption, price, amount;
};

struct bill {
    struct energy_line lines[MOST_BLOCKS];
    size_t line_count;
    int64_t fee, amount; /* which includes the fee */
};

/* A line for each block that the consumption reaches, each rounded once, and the fee unless the
 * cycle has had it. Adds the usage to `used`. False, leaving `used` alone, if the amount is past
 * the limit for money. */
bool price_usage(const struct usage *usage, struct cycle_use *used, struct bill *bill);
