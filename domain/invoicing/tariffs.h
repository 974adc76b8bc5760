/* Which price applies. */
#pragma once

#include "books/decision.h"

/* Of a chain of tariffs, the one in force when the command arrived: the latest to have started,
 * and of those the last saved. NULL if there is none. */
const struct tariff *tariff_in_force(struct decision *decision, struct id newest_id);
