#include "core/pricing.h"

#include "core/quantities.h"

static int64_t block_end(const struct blocks *blocks, size_t block)
{
    return block + 1 < blocks->count
               ? blocks->limits[block] * power_of_ten(CONSUMPTION_SCALE - READING_SCALE)
               : INT64_MAX;
}

static int64_t money_limit(const struct usage *usage)
{
    return MONEY_LIMIT * power_of_ten(usage->currency_digits);
}

/* Prices the cycle's running consumption from `position` to `end`. */
static bool add_energy_lines(const struct usage *usage, int64_t position, int64_t end,
                             struct bill *bill)
{
    const int dropped = CONSUMPTION_SCALE + PRICE_SCALE - usage->currency_digits;
    size_t block = 0;
    do { /* even a reading that has not moved shows its price */
        while (block_end(&usage->blocks, block) <= position)
            block++;
        int64_t stop = block_end(&usage->blocks, block);
        struct energy_line *line = &bill->lines[bill->line_count++];
        line->consumption = (end < stop ? end : stop) - position;
        line->price = usage->blocks.prices[block];
        if (!decimal_round(line->consumption, line->price, dropped, &line->amount) ||
            line->amount >= money_limit(usage))
            return false;
        bill->amount += line->amount;
        position += line->consumption;
    } while (position < end);
    return true;
}

bool price_usage(const struct usage *usage, struct cycle_use *used, struct bill *bill)
{
    bill->line_count = 0;
    bill->amount = bill->fee = used->fee_charged ? 0 : usage->cycle_fee;
    int64_t end = 0;
    if (usage->blocks.count > MOST_BLOCKS ||
        __builtin_add_overflow(used->consumption, usage->consumption, &end) || end == INT64_MAX ||
        !add_energy_lines(usage, used->consumption, end, bill) ||
        bill->amount >= money_limit(usage))
        return false;
    *used = (struct cycle_use){end, used->fee_charged || bill->fee > 0};
    return true;
}
