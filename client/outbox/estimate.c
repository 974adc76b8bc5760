#include "outbox/estimate.h"

#include "outbox/amounts.h"
#include "outbox/fields.h"
#include "outbox/handle.h"

enum {
    MOST_METER_DIGITS = 12
};

bool estimate_consumption(const json_t *meter, const json_t *request, const char *name,
                          int64_t *consumption)
{
    int64_t from = amount_or(meter, "reading", READING_SCALE, 0);
    int64_t to = amount_or(request, name, READING_SCALE, -1);
    int64_t digits = amount_or(meter, "digits", 0, 0);
    if (to < 0)
        return false;
    if (to < from && flag_in(request, "rollover") && digits > 0 && digits <= MOST_METER_DIGITS)
        to += amount_unit((int)digits + READING_SCALE);
    int64_t multiplier = amount_or(meter, "multiplier", READING_SCALE, amount_unit(READING_SCALE));
    if (!amount_product(to - from, multiplier, 0, consumption))
        return false;
    *consumption += amount_or(meter, "unbilled_consumption", CONSUMPTION_SCALE, 0);
    return true;
}

/* Prices the cycle's consumption from `start` to `end`. A flat tariff is its own single block. */
static bool price_energy(const json_t *tariff, int64_t start, int64_t end, int currency_digits,
                         int64_t *amount)
{
    const json_t *blocks = json_object_get(tariff, "blocks");
    size_t count = json_array_size(blocks);
    for (size_t i = 0; i < MAX_OF(count, 1); i++) {
        const json_t *block = count == 0 ? tariff : json_array_get(blocks, i);
        int64_t limit = amount_or(block, "up_to", CONSUMPTION_SCALE, end);
        int64_t stop = MAX_OF(start, MIN_OF(end, limit)), line = 0;
        if (!amount_product(stop - start, amount_or(block, "price_per_kwh", PRICE_SCALE, -1),
                            CONSUMPTION_SCALE + PRICE_SCALE - currency_digits, &line) ||
            __builtin_add_overflow(*amount, line, amount))
            return false;
        start = stop;
    }
    return true;
}

bool estimate_amount(const struct terms *terms, const json_t *request, int64_t consumption,
                     struct cycle_use *used, int64_t *amount)
{
    int digits = terms->currency_digits;
    const json_t *tariff = terms->own != NULL       ? terms->own
                           : terms->general != NULL ? terms->general
                                                    : request;
    int64_t fee = amount_or(terms->own, "fixed_fee", digits,
                            amount_or(terms->general, "fixed_fee", digits, 0));
    int64_t total = used->fee_charged ? 0 : fee, end = 0;
    if (__builtin_add_overflow(used->consumption, consumption, &end) ||
        !price_energy(tariff, used->consumption, end, digits, &total))
        return false;
    *used = (struct cycle_use){end, used->fee_charged || fee > 0};
    *amount = total;
    return true;
}
