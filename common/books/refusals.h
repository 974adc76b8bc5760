/* Refused cash is still cash: every stored refusal goes to the station's review queue. */
#pragma once

#include "books/decision.h"

void file_refusal(struct decision *decision, enum problem problem);

/* The sender's own refusal that a payment says it `replaces`; NULL if there is none. */
const struct refusal *replaced_refusal(struct decision *decision,
                                       const Sanad__TakePayment *payment);
