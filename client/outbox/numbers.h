/* Refuses a request's numbers by the server's own code. */
#pragma once

#include "outbox/handle.h"

/* Fails the call for the first amount, reading or price in `body`, at any depth, that the server
 * would refuse. `currency_digits` may be SCALE_UNKNOWN. */
void check_numbers(sanad_outbox *outbox, json_t *body, int currency_digits);
