#pragma once

#include "payments/payments.h"

/* Resolves the sender's own refusal that the voucher `replaces`, and ties the voucher to it. */
enum problem resolve_by_replacement(struct decision *decision, struct voucher *voucher);
