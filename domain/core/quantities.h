/* The sign and size that each number in a request may have. */
#pragma once

#include "core/decimal.h"

/* Each stays below this many whole units. Money does so in one invoice too. */
#define MONEY_LIMIT INT64_C(1000000000000)
#define READING_LIMIT INT64_C(1000000000000)
#define PRICE_LIMIT INT64_C(1000000000)
#define MULTIPLIER_LIMIT INT64_C(1000000)
#define METER_DIGITS_LIMIT INT64_C(13)
#define VOUCHER_LIMIT INT64_C(1000000000000)

enum sign {
    NOT_NEGATIVE,
    POSITIVE,
    SIGNED,
};

struct quantity {
    int scale;
    enum sign sign;
    int64_t limit;
};

/* Its scale, or the one that stands in for SCALE_UNKNOWN. */
int quantity_scale(struct quantity quantity);

/* `value` is at the quantity's scale. */
enum decimal_fault quantity_check(struct quantity quantity, int64_t value);

/* The quantity in a request's field of this name. False for any other field. */
bool quantity_named(const char *name, int currency_digits, struct quantity *quantity);

/* Read and check. The scale may be SCALE_UNKNOWN, and `text` is overwritten. */
enum decimal_fault quantity_from_typed(struct quantity quantity, char *text, int64_t *value);
enum decimal_fault quantity_from_double(struct quantity quantity, double number, int64_t *value);
