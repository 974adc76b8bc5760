/* The closed sets of words that the API and the database share. Each feature's labels.def has:
 *
 *   LABEL_SET(name)                      a set, listed in name_LABELS(X) as X(CONSTANT, "word")
 *   EVENT(NAME, "word")                  EVENT_NAME, of the set event_type
 *   ENTRY_KIND(NAME, "word", options)    ENTRY_NAME, of entry_kind; see struct entry_kind_info
 *   ACCOUNT(NAME, "word", whose, "name") ACCOUNT_NAME, of account; see struct account_info
 *
 * A set yields `enum name`, in which zero means none and name_COUNT is past the last, and the words
 * in `name_labels`. Only the words are stored, so the order is free. `sanad migrate` makes the SQL
 * enum of each set that a table stores, and adds new words to it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct labels {
    const char *type;         /* the SQL type of its columns */
    const char *const *names; /* from 1, then NULL */
};

/* A set that is no enum and is never stored, such as a filter's choices. */
#define CHOICES(...) \
    (&(const struct labels){.names = (const char *const[]){NULL, __VA_ARGS__, NULL}})

/* Zero if `name` is NULL or not one of them. */
unsigned label_value(const struct labels *labels, const char *name);

/* For protobuf-c, whose messages want strings that are not const. NULL for zero. */
static inline char *label_name(const struct labels *labels, unsigned value)
{
    return (char *)labels->names[value];
}

/* clang-format off */
#define AS_CONSTANT(constant, word) constant,
#define LABEL_SET(set) \
    enum set { set##_NONE, set##_LABELS(AS_CONSTANT) set##_COUNT }; \
    extern const struct labels set##_labels;
#include "api/each_label.def"

enum event_type {
    event_type_NONE,
#define EVENT(name, word) EVENT_##name,
#include "api/each_label.def"
    event_type_COUNT
};

enum entry_kind {
    entry_kind_NONE,
#define ENTRY_KIND(name, ...) ENTRY_##name,
#include "api/each_label.def"
    entry_kind_COUNT
};

enum account {
    account_NONE,
#define ACCOUNT(name, ...) ACCOUNT_##name,
#include "api/each_label.def"
    account_COUNT
};
/* clang-format on */

extern const struct labels event_type_labels, entry_kind_labels, account_labels;
/* Every set, then NULL. */
extern const struct labels *const label_sets[];

struct entry_kind_info {
    const char *word;
    bool is_charge; /* it may add to a debt, or takes such an entry back; debts age from these */
};

extern const struct entry_kind_info entry_kind_infos[entry_kind_COUNT];

/* Whether a station has one of an account, or one for each of these. */
enum account_holder {
    PER_STATION,
    PER_SUBSCRIBER,
    PER_MEMBER,
    PER_PROVIDER,
};

struct account_info {
    enum account_holder holder;
    const char *exported_name; /* its first part is how hledger knows the account's type */
};

extern const struct account_info account_infos[account_COUNT];
