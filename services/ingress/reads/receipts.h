/* GET /v1/operations/{key} */
#pragma once

#include "ingress/http/exchange.h"

void serve_receipt(struct exchange *exchange);
