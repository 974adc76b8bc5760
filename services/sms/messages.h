/* Turns the rows of the SMS outbox into records for a gateway. Nothing is written for a message
 * that goes out; one that must not gets a row that says why. */
#pragma once

#include "relay/relay.h"

/* Its context is a composer. */
extern const struct relay sms_relay;

struct composer *composer_new(void);
void composer_free(struct composer *composer);
