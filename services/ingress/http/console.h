/* The files of web/, built into the program. They hold no data, so they need no token. */
#pragma once

#include "ingress/http/exchange.h"

/* Ends the exchange and returns true if the path is one of theirs. */
bool serve_console(struct exchange *exchange, const char *path);
