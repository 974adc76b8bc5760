/* Refused cash is still cash: every stored refusal goes to the station's review queue. */
#pragma once

#include "books/decision.h"
#include "worker/outcome.h"

/* The `operation` of items that are no refusal of a command. */
#define PROVIDER_REVIEW "provider.review"
#define RECOVERY_REVIEW "recovery.review"

void file_refusal(struct decision *decision, enum problem problem);
/* So does a command that a recovery could not end as its sender was `told`. Once for each key. */
void file_difference(struct decision *decision, const struct outcome *told,
                     const struct outcome *now);
bool has_difference(struct books *books, struct row_key key);

/* Whether an item of this `operation` has the id that reserve_id gave for `wanted`. */
bool has_derived_item(struct books *books, struct row_key wanted, const char *operation);
