#pragma once

#include "base/settings.h"

#include <event2/listener.h>

/* Listens on the address in `setting`, or ends the program saying why it cannot. */
struct evconnlistener *listener_open(enum setting setting);
