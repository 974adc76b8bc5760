/* A field's name means one thing throughout the API. Its term gives it its format and limits, for
 * reading requests and for writing answers. Each feature lists the terms that it brings. */
#pragma once

#include "api/labels.h"
#include "api/problems.h"
#include "core/quantities.h"

#include <protobuf-c/protobuf-c.h>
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

struct term {
    const char *name;
    enum term_type type;
    int scale;
    enum sign sign;
    /* Numbers stay below this many whole units; texts and lists have at most this length. */
    int64_t limit;
    bool may_be_empty;
    bool
        unique; /* within a station, so an upload's items that give the same one keep their order */
    enum problem (*check)(const char *text); /* for a secret: what else it must be */
    const struct labels *choices; /* for a code: how to spell it, when it is one of these */
    /* The one message in which the name means this, in place of its usual term. */
    const ProtobufCMessageDescriptor *only_in;
};

#define BILLION ((int64_t)1000000000)
#define MONEY(sign_) .type = TERM_MONEY, .sign = (sign_), .limit = MONEY_LIMIT
#define READING .type = TERM_DECIMAL, .scale = READING_SCALE, .limit = READING_LIMIT
#define CONSUMPTION .type = TERM_DECIMAL, .scale = CONSUMPTION_SCALE

/* Its usual term; NULL if no field has that name. Both are safe on any thread. */
const struct term *term_named(const char *name);
const struct term *field_term(const ProtobufCFieldDescriptor *field);

static inline int term_scale(const struct term *term, int currency_digits)
{
    return term->type == TERM_MONEY ? currency_digits : term->scale;
}

static inline struct quantity term_quantity(const struct term *term, int currency_digits)
{
    return (struct quantity){term_scale(term, currency_digits), term->sign, term->limit};
}
