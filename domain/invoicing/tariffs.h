/* Which price applies. */
#pragma once

#include "books/decision.h"

/* Of a chain of tariffs, the one in force at that time: the latest to have started, and of those
 * the last saved. NULL if there is none. */
const struct tariff *tariff_in_force(struct decision *decision, struct id newest_id, int64_t at);
