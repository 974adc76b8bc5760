#pragma once

#include "books/decision.h"

/* Whether the subscriber is in credit while a discount or write-off posted after `entry` is live:
 * taking that charge away would then have turned relief from a debt into money. */
bool relief_became_credit(struct decision *decision, const struct subscriber *subscriber,
                          int64_t entry);
