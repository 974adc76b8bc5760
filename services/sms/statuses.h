/* Takes in what gateways say became of each message. */
#pragma once

#include "relay/inbox.h"

extern const struct inbox_kind status_inbox;
