/* An account as the collector should see it: the copy, and on top of it each of this phone's
 * operations that the copy does not hold yet. */
#pragma once

#include "outbox/handle.h"

/* NULL if the phone knows no such subscriber. The caller holds a transaction, and frees it. */
json_t *account_view(sanad_outbox *outbox, const char *subscriber_id);
