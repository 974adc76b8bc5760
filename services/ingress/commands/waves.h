/* Billing and payment commands travel on different topics, so a payment could overtake its invoice.
 * An upload therefore goes in waves, each sent when the last has its outcomes. An item waits only
 * for earlier items on the other topic that it could affect or be affected by. Pure. */
#pragma once

#include "api/operations.h"

struct wave_item {
    const Sanad__Command *command; /* NULL for an item that will not be sent */
    size_t wave;                   /* from 1; 0 for an item that will not be sent */
};

/* The ids whose subscriber the plan needs to know, as `struct id`. None if the items use one topic.
 */
GArray *waves_ids_to_look_up(const struct wave_item *items, size_t count);

struct owner {
    struct id id, subscriber_id;
};

/* Numbers the items' waves. An item whose subscriber is neither in `owners` nor clear from earlier
 * items keeps its order with all. */
void waves_plan(struct wave_item *items, size_t count, const struct owner *owners,
                size_t owner_count);
