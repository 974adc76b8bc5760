/* GET /v1/trace/{id} */
#pragma once

#include "ingress/http/exchange.h"

void serve_trace(struct exchange *exchange);
