/* The rules that settle a provider payment. The ledger moves here, once, with the fact that moves
 * it. */
#pragma once

#include "books/decision.h"

/* The rows of one attempt. */
struct case_file {
    struct attempt *attempt;
    struct provider_payment *payment;
};

/* False if there is no such attempt. */
bool find_case(struct decision *decision, struct id attempt_id, struct case_file *file);
/* NULL if the station has no account there. */
struct provider_account *find_account(struct decision *decision, enum provider provider);
struct id account_key(enum provider provider);

/* Starts a charge or, with a `refund_key`, a refund. The draft gives those, its member and reason.
 */
struct attempt *start_attempt(struct decision *decision, struct provider_payment *payment,
                              const struct provider_account *account, struct attempt draft);

/* Each takes a fact as proven. One that is known already changes nothing. */
G_GNUC_WARN_UNUSED_RESULT enum problem
settle_success(struct decision *decision, const struct case_file *file, const char *reference);
void settle_failure(struct decision *decision, const struct case_file *file, const char *failure,
                    bool may_fall_back);

/* Makes an open payment's state follow its charge's. */
void follow_attempt(struct decision *decision, const struct case_file *file);
/* Puts the attempt before a manager, unless it is there already. */
void escalate(struct decision *decision, const struct case_file *file, enum problem problem);
/* Gives a manager something to look at and dismiss, once for each attempt and cause. */
void flag_for_review(struct decision *decision, const struct case_file *file, enum problem problem);
void note_reference(struct attempt *attempt, const char *reference);
/* Adds to the attempt's story. The draft gives what was found, and by what. */
void keep_evidence(struct decision *decision, const struct case_file *file, struct evidence draft);
