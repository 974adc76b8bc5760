/* Authentication. A device is looked up again every few seconds, so a revocation or a new role
 * holds within five. While PostgreSQL is down, devices already known may still write; the worker
 * refuses what arrived after a revocation. Loop thread only. */
#pragma once

#include "ingress/http/exchange.h"

struct authenticator;

/* Ready once PostgreSQL has first answered, and from then on: without it, writes still queue. */
struct authenticator *authenticator_new(struct ingress *ingress);
void authenticator_free(struct authenticator *authenticator);

/* Now or later: fills in the exchange's caller and serves it, or refuses it. */
void authenticate(struct authenticator *authenticator, struct exchange *exchange);
