/* The wording of an SMS: text with placeholders such as {amount}. Pure. */
#pragma once

#include "api/labels.h"
#include "api/problems.h"

#include <stdint.h>

/* What a message can tell, in the units of the books. */
struct sms_facts {
    enum sms_language language;
    const char *station, *currency;
    int currency_digits;
    const char *name, *account_number; /* either may be NULL */
    int64_t amount, balance;
    int64_t number, previous_reading, reading, consumption; /* of an invoice */
};

/* Whether every brace belongs to a placeholder that the occasion has. */
bool template_check(const char *template, enum sms_occasion occasion, struct complaint *complaint);

/* Replaces what `out` holds. A placeholder that this release lacks is left as it is. */
void template_fill(GString *out, const char *template, const struct sms_facts *facts);
