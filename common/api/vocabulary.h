/* A field's name means one thing throughout the API. The vocabulary gives each name its format
 * and limits, for reading requests and for writing answers. */
#pragma once

#include "api/labels.h"

#include <stdbool.h>
#include <stdint.h>

enum term_type {
    TERM_ID,
    TERM_TIME,
    TERM_FLAG,
    TERM_COUNT,   /* a whole number, written as a JSON number */
    TERM_DECIMAL, /* written as a string */
    TERM_MONEY,   /* a decimal whose scale is the currency's */
    TERM_TEXT,
    TERM_CODE, /* text whose digits may be in any script */
    TERM_CHOICE,
    TERM_TOKEN,  /* a secret, which is kept only as its SHA-256 */
    TERM_DIGEST, /* a SHA-256 in hexadecimal */
    TERM_SECRET, /* one that must be read back, and is kept sealed */
    TERM_LIST,
};

enum sign {
    NOT_NEGATIVE,
    POSITIVE,
    SIGNED,
};

struct term {
    const char *name;
    enum term_type type;
    int scale;
    enum sign sign;
    /* Numbers stay below this many whole units; texts and lists have at most this length. */
    int64_t limit;
    bool may_be_empty;
    bool signs_webhooks;          /* for a secret: it has the form of messaging/signing.h */
    const struct labels *choices; /* for a code: how to spell it, when it is one of these */
};

/* Money stays below this many major units, in a request and in one invoice. */
#define MONEY_LIMIT ((int64_t)1000000000000)
/* No ISO 4217 currency has more. */
enum {
    MOST_CURRENCY_DIGITS = 4
};

/* NULL if no field has that name. Safe on any thread. */
const struct term *term_named(const char *name);

static inline int term_scale(const struct term *term, int currency_digits)
{
    return term->type == TERM_MONEY ? currency_digits : term->scale;
}
