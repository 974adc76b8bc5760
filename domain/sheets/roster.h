/* A sheet of subscribers, with their meters, last readings and opening balances. Pure. */
#pragma once

#include "sheets/sheet.h"

enum roster_column {
    ROSTER_ACCOUNT_NUMBER,
    ROSTER_NAME,
    ROSTER_PHONE,
    ROSTER_SERIAL,
    ROSTER_LAST_READING,
    ROSTER_OPENING_BALANCE,
    ROSTER_DEBIT,
    ROSTER_CREDIT,
    ROSTER_DIGITS,
    ROSTER_MULTIPLIER,
};

extern const struct layout roster_layout;

/* All the rows of one account. */
struct listed_subscriber {
    struct id digest; /* of the account number or, for want of one, of the meter's serial */
    const char *account_number, *name, *phone;
    int64_t opening_balance;
    int row; /* the first */
};

struct listed_meter {
    struct id digest; /* of the serial */
    const char *serial;
    int64_t reading, digits, multiplier; /* the last two are 0 unless given */
    unsigned subscriber;                 /* a place in `subscribers` */
    int row;
};

struct roster {
    GArray *subscribers, *meters;
    bool has_balances;
    struct arena *arena; /* holds the texts */
};

/* Reads every row. What is wrong with them is added to the sheet's errors. */
struct roster roster_read(struct sheet *sheet);
void roster_clear(struct roster *roster);

/* To compare with the paper book. The caller frees it. */
json_t *roster_totals(const struct roster *roster, int currency_digits);

/* Whether two cells, either of which may be NULL, differ only in case and spaces. */
bool same_words(const char *a, const char *b);
