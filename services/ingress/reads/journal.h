/* GET /v1/reports/journal: every entry as a debit and a credit, in CSV or for hledger. */
#pragma once

#include "ingress/http/exchange.h"

void serve_journal(struct exchange *exchange);
