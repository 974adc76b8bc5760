#include "invoicing/pricing.h"

#include "api/terms.h"
#include "base/decimal.h"
#include "base/times.h"

static Sanad__InvoiceLine *add_line(struct arena *arena, struct bill *bill, const char *kind,
                                    int64_t amount)
{
    Sanad__InvoiceLine *line = ARENA_ARRAY(arena, Sanad__InvoiceLine, 1);
    sanad__invoice_line__init(line);
    line->kind = (char *)kind;
    line->amount = amount;
    bill->lines[bill->line_count++] = line;
    bill->amount += amount;
    return line;
}

static int64_t block_end(const struct usage *usage, size_t block)
{
    return block < usage->limits.count
               ? usage->limits.at[block] * power_of_ten(CONSUMPTION_SCALE - READING_SCALE)
               : INT64_MAX;
}

bool price_usage(struct arena *arena, const struct usage *usage, struct bill *bill)
{
    const int64_t limit = MONEY_LIMIT * power_of_ten(usage->currency_digits);
    const int dropped = CONSUMPTION_SCALE + PRICE_SCALE - usage->currency_digits;
    *bill =
        (struct bill){.lines = ARENA_ARRAY(arena, Sanad__InvoiceLine *, usage->prices.count + 1)};
    int64_t end = 0;
    if (__builtin_add_overflow(usage->before, usage->consumption, &end) || end == INT64_MAX)
        return false;

    int64_t position = usage->before;
    size_t block = 0;
    while (block_end(usage, block) <= position)
        block++;
    do { /* even a reading that has not moved shows its price */
        int64_t consumption = MIN(end, block_end(usage, block)) - position;
        int64_t price = usage->prices.at[block++];
        int64_t amount = 0;
        if (!decimal_round(consumption, price, dropped, &amount) || amount >= limit)
            return false;
        Sanad__InvoiceLine *line = add_line(arena, bill, "energy", amount);
        line->has_consumption = line->has_price_per_kwh = true;
        line->consumption = consumption;
        line->price_per_kwh = price;
        position += consumption;
    } while (position < end);

    if (usage->fee > 0)
        add_line(arena, bill, "fixed_fee", usage->fee);
    return bill->amount < limit;
}

/* A month's last cycle runs to its end: 1-15 and 16-31, or 1-10, 11-20 and 21-31. */
static int first_day(enum billing_cycle cycle, int day)
{
    if (cycle == CYCLE_15_DAYS)
        return day > 15 ? 16 : 1;
    if (cycle == CYCLE_10_DAYS)
        return MIN((day - 1) / 10, 2) * 10 + 1;
    return 1;
}

int64_t cycle_of(const struct station *station, int64_t effective_at)
{
    GTimeZone *zone = time_zone(station->timezone);
    if (zone == NULL)
        g_error("this system has no time zone %s: install tzdata", station->timezone);
    struct day day = day_of(effective_at, zone);
    return day.year * 10000 + day.month * 100 + first_day(station->cycle, day.day);
}
