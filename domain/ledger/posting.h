/* The only way that money moves. */
#pragma once

#include "books/decision.h"

/* Far enough inside int64_t that adding a few amounts to a balance cannot overflow. */
#define BALANCE_LIMIT ((int64_t)1000000000000000000)

/* The time that a client gave, unless it gave none or its clock was plainly wrong. */
int64_t trusted_time(int64_t given, int64_t arrived_at);
/* When something that occurred then enters the books: never inside a closed period. */
int64_t effective_time(const struct station *station, int64_t occurred_at);

/* Appends an entry under the command's key, and moves the subscriber's balance and the member's
 * cash with it. The caller gives its kind, accounts, amount, time, member and provider. The entry's
 * number is then the station's `last_entry`. Give `subscriber` exactly if an account is
 * PER_SUBSCRIBER. Their balance is that of the receivable, and no other account moves it. */
G_GNUC_WARN_UNUSED_RESULT enum problem post_entry(struct decision *decision, struct entry entry,
                                                  struct subscriber *subscriber);

struct undoing {
    struct entry original; /* with its number and its document's id */
    enum entry_kind kind;
    int64_t occurred_at; /* or when the original did, if that is later */
    const char *reason;
};

/* Posts the mirror of an earlier entry, and records who did so and why. */
G_GNUC_WARN_UNUSED_RESULT enum problem post_reversal(struct decision *decision,
                                                     const struct undoing *undoing,
                                                     struct subscriber *subscriber);

/* The answer to a command that posts one entry and makes no other document. */
enum problem answer_entry(struct decision *decision, const struct subscriber *subscriber,
                          int64_t amount);
