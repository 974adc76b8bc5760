/* What Stripe's objects and notices mean. Pure. Reports borrow from the JSON and the arena. */
#pragma once

#include "providers/findings.h"

/* A PaymentIntent or a Refund. Anything else, or a status that we do not know, is no answer. */
void stripe_read_object(struct arena *arena, const json_t *object, struct report *report);

void stripe_read_notice(struct arena *arena, const json_t *event, struct id station_id,
                        struct report *report);

/* Checks a Stripe-Signature header against the raw body, in constant time, and that it was made
 * within five minutes of `now`. */
bool stripe_signature_holds(const char *header, ProtobufCBinaryData body, const char *secret,
                            int64_t now);
