/* The rules that settle a provider payment. Only these post it to the ledger, once, in the
 * transaction that records the evidence. */
#pragma once

#include "books/decision.h"

/* An attempt and the payment that it belongs to. */
struct attempt_rows {
    struct attempt *attempt;
    struct provider_payment *payment;
};

/* False if there is no such attempt. */
bool find_attempt_rows(struct decision *decision, struct id attempt_id, struct attempt_rows *rows);
/* NULL if the station has no account there. */
struct provider_account *find_account(struct decision *decision, enum provider provider);
struct id account_key(enum provider provider);

/* Starts a charge or, with a `refund_key`, a refund. The draft gives those, its member and reason.
 */
struct attempt *start_attempt(struct decision *decision, struct provider_payment *payment,
                              const struct provider_account *account, struct attempt draft);

/* These take the outcome as proven. Repeating one changes nothing. */
G_GNUC_WARN_UNUSED_RESULT enum problem
settle_success(struct decision *decision, const struct attempt_rows *rows, const char *reference);
void settle_failure(struct decision *decision, const struct attempt_rows *rows, const char *failure,
                    bool may_fall_back);

/* Makes an open payment's state follow its charge's. */
void follow_attempt(struct decision *decision, const struct attempt_rows *rows);
/* Puts the attempt before a manager, unless it is there already. */
void escalate(struct decision *decision, const struct attempt_rows *rows, enum problem problem);
/* Gives a manager something to look at and dismiss, once for each attempt and cause. */
void flag_for_review(struct decision *decision, const struct attempt_rows *rows,
                     enum problem problem);
void note_reference(struct attempt *attempt, const char *reference);
/* Adds to the attempt's history. The draft gives the finding and its source. */
void record_evidence(struct decision *decision, const struct attempt_rows *rows,
                     struct evidence draft);
