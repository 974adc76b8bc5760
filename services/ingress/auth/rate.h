/* How fast each device may send, at this ingress. A read or a write costs one, and an upload one
 * for each operation. Reads, which share no batch, also have a lower limit of their own. Loop
 * thread only. */
#pragma once

#include "ingress/http/exchange.h"

struct rates *rates_new(int64_t per_second, int64_t burst);
void rates_free(struct rates *rates);

/* Charges one. False, having answered 429 and ended the exchange, if the device has none left. */
G_GNUC_WARN_UNUSED_RESULT bool rate_admit(struct exchange *exchange);

/* Charges for more of an admitted request. The device may go into debt, which it then waits out,
 * so an upload larger than the burst is slowed and never refused for good. */
void rate_charge(const struct exchange *exchange, size_t cost);
