#pragma once

#include "books/decision.h"

/* Resolves the refusal that a payment `replaces`, and names its voucher's first refusal. */
enum problem resolve_by_replacement(struct decision *decision, const Sanad__TakePayment *request,
                                    struct id *first_id);
