/* The files of console/, built into the program. They hold no data, so they need no token. */
#pragma once

#include "ingress/exchange.h"

/* Ends the exchange and returns true if the path is the console's. */
bool serve_console(struct exchange *exchange, const char *path);
