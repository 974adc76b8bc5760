/* POST /v1/statements with a CSV body, which becomes the same operation as its JSON would. */
#pragma once

#include "ingress/http/exchange.h"

/* The exchange's route is the operation. */
void serve_statement_sheet(struct exchange *exchange);
