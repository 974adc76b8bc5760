/* What invoices need to know of meters. */
#pragma once

#include "books/decision.h"

/* The consumption between two readings of a meter, or why they cannot follow one another. */
enum problem meter_consumption(const struct meter *meter, int64_t from, int64_t to, bool rollover,
                               int64_t *consumption);

/* The meter that now stands in this one's place, which may be itself. */
struct meter *meter_in_place(struct decision *decision, struct meter *meter);
