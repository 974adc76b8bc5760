/* Takes the records of sanad.notifications.sms into the gateway's table, once for each station and
 * id. */
#pragma once

#include "relay/inbox.h"

extern const struct inbox_kind arrival_inbox;
