/* What each provider needs of a payment, and how it counts money. Pure. */
#pragma once

#include "api/labels.h"
#include "api/problems.h"
#include "commands.pb-c.h"
#include "core/decimal.h"

/* For the table of operations. */
bool check_provider_account(const Sanad__Command *command, struct complaint *complaint);
bool check_provider_payment(const Sanad__Command *command, struct complaint *complaint);
bool check_bank_statement(const Sanad__Command *command, struct complaint *complaint);

struct msisdn {
    char digits[16];
};

/* Empty unless the phone is in international form. */
struct msisdn msisdn_of(const char *phone);

/* Stripe's decimals for a currency, which are not always ISO 4217's. */
int stripe_digits(const char *currency);
/* False if Stripe cannot charge exactly this amount. */
bool stripe_amount(const char *currency, int currency_digits, int64_t amount, int64_t *units);
