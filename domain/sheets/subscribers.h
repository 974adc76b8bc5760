/* A sheet of subscribers, with their meters, last readings and opening balances. Pure. */
#pragma once

#include "sheets/sheet.h"

enum subscribers_column {
    SUBSCRIBERS_ACCOUNT_NUMBER,
    SUBSCRIBERS_NAME,
    SUBSCRIBERS_PHONE,
    SUBSCRIBERS_SERIAL,
    SUBSCRIBERS_LAST_READING,
    SUBSCRIBERS_OPENING_BALANCE,
    SUBSCRIBERS_DEBIT,
    SUBSCRIBERS_CREDIT,
    SUBSCRIBERS_DIGITS,
    SUBSCRIBERS_MULTIPLIER,
};

extern const struct layout subscribers_layout;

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

struct subscriber_list {
    GArray *subscribers, *meters;
    bool has_balances;
    struct arena *arena; /* holds the texts */
};

/* Reads every row. What is wrong with them is added to the sheet's errors. */
struct subscriber_list subscriber_list_read(struct sheet *sheet);
void subscriber_list_clear(struct subscriber_list *list);

/* To compare with the paper book. The caller frees it. */
json_t *subscriber_list_totals(const struct subscriber_list *list, int currency_digits);

/* Whether two cells, either of which may be NULL, differ only in case and spaces. */
bool same_words(const char *a, const char *b);
