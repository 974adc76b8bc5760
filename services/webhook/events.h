/* Turns each station's event log into records on sanad.events. */
#pragma once

#include "relay/relay.h"

extern const struct relay event_relay;
