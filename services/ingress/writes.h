/* The routes that write. Each takes an authenticated exchange and ends it, now or later. */
#pragma once

#include "ingress/exchange.h"

/* The exchange's route is the operation. */
void serve_write(struct exchange *exchange);
void serve_sync(struct exchange *exchange);
