/* GET /v1/changes: a phone's copy of its station, as a snapshot and then a feed. */
#pragma once

#include "ingress/http/exchange.h"

void serve_changes(struct exchange *exchange);
