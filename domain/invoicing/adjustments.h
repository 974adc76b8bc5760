#pragma once

#include "books/decision.h"

/* After the charge at `entry` has been taken away: whether a live discount or write-off given since
 * it has become money. Charges later than that relief are left out, or they would hide this until
 * they too were taken away. */
bool relief_became_credit(struct decision *decision, const struct subscriber *subscriber,
                          int64_t entry);
