/* What the server is likely to bill for a reading, by the core's rules and the phone's copy, so
 * that cash can be taken for it offline. It is never sent: the server computes every amount. */
#pragma once

#include "core/pricing.h"
#include "outbox/handle.h"

/* What the meter has measured, up to the reading in the request's field `name`, and not yet billed.
 * False if the server would refuse that reading. */
bool estimate_consumption(const json_t *meter, const json_t *request, const char *name,
                          int64_t *consumption);

struct unbilled {
    const char *subscriber_id;
    const json_t *request;
    int64_t consumption;
    int currency_digits;
};

/* Prices it by the tariffs now in force, and adds it to `used`. False if there is no price, or the
 * server would refuse the amount. */
bool estimate_amount(sanad_outbox *outbox, const struct unbilled *unbilled, struct cycle_use *used,
                     int64_t *amount);
