/* The constraints of the schema that a request can break. Only a bug of ours breaks any other. */
#pragma once

#include "api/problems.h"

#define REQUEST_CONSTRAINTS(X)                                   \
    X("amount_overflow", AMOUNT_OVERFLOW)                        \
    X("devices_token_hash_key", TOKEN_IN_USE)                    \
    X("meters_serial_key", METER_SERIAL_DUPLICATE)               \
    X("payments_reference_key", PAYMENT_REFERENCE_DUPLICATE)     \
    X("provider_payments_open_key", PROVIDER_PAYMENT_UNRESOLVED) \
    X("provider_accounts_public_id_key", IDEMPOTENCY_KEY_TAKEN)  \
    X("refusals_pkey", IDEMPOTENCY_KEY_REUSED)                   \
    X("subscribers_account_number_key", ACCOUNT_NUMBER_DUPLICATE)

/* The refusal for a request that breaks it; PROBLEM_NONE if it is not one of those. */
enum problem constraint_refusal(const char *name);
