/* Putting a payment in the books, and taking it out again. */
#pragma once

#include "books/decision.h"

/* A payment to record under the command's key: its sender's own, one posted from review, or
 * one that a provider has confirmed. */
struct voucher {
    const Sanad__TakePayment *request;
    struct id member_id; /* who took the money */
    int64_t arrived_at;
    struct id replaces; /* the first refusal of this voucher, if any */
    bool from_provider;
};

enum problem record_payment(struct decision *decision, const struct voucher *voucher);
/* The money comes out of the account that it went into, and the reference is free again. */
enum problem reverse_payment(struct decision *decision, struct id id, int64_t occurred_at,
                             const char *reason);

/* Nil if the payment has no reference. */
struct id reference_digest(const Sanad__TakePayment *request);
