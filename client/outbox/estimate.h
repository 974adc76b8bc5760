/* What the server is likely to bill for a reading, so that cash can be taken for it offline. It is
 * never sent: the server computes every amount. Pure. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* The tariffs in force, either of which may be NULL. */
struct terms {
    const json_t *own, *general;
    int currency_digits;
};

/* What a meter's invoices have used of one billing cycle. */
struct cycle_use {
    int64_t consumption;
    bool fee_charged;
};

/* What the meter has measured, up to the reading in the request's field `name`, and not yet billed.
 * False if the server would refuse that reading. */
bool estimate_consumption(const json_t *meter, const json_t *request, const char *name,
                          int64_t *consumption);

/* Adds the consumption to `used`. False if there is no price, or the amount is absurd. */
bool estimate_amount(const struct terms *terms, const json_t *request, int64_t consumption,
                     struct cycle_use *used, int64_t *amount);
