/* POST /v1/statements with a bank statement in CSV, which becomes the same operation as its
 * JSON. */
#pragma once

#include "ingress/http/exchange.h"

/* The exchange's route is the operation. */
void serve_bank_statement_sheet(struct exchange *exchange);
