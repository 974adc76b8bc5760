#pragma once

#include "books/decision.h"

/* A payment to record under the command's key: its sender's own, or one posted from review. */
struct voucher {
    const Sanad__TakePayment *request;
    struct id member_id; /* who took the money */
    int64_t arrived_at;
    struct id replaces; /* the first refusal of this voucher, if any */
};

enum problem record_payment(struct decision *decision, const struct voucher *voucher);
