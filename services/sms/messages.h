/* Turns the rows of the SMS outbox into records for a gateway. */
#pragma once

#include "relay/relay.h"

extern const struct relay sms_relay;
