/* Providers' notices, which come with no token. One is acknowledged only once it is verified and
 * Kafka has it. Only the finding is sent to Kafka, since the body holds the payer's details. */
#pragma once

#include "ingress/http/exchange.h"
#include "providers/findings.h"

/* For the ingress's `notices_waiting`. */
struct shares *notice_shares_new(void);
void serve_notice(struct exchange *exchange);

/* The command for a notice whose signature, if its provider has one, holds. Pure. */
enum problem notice_read(struct arena *arena, enum provider provider, struct id station_id,
                         ProtobufCBinaryData body, int64_t now, Sanad__Command *command);
