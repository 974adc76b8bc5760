/* Providers' notices, which come with no token. One is acknowledged only once it is verified and
 * Kafka has it. Only what it found goes on, since its body holds the payer's details. */
#pragma once

#include "ingress/exchange.h"

void serve_notice(struct exchange *exchange);
