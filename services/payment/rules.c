#include "payment/rules.h"

const struct handler payment_handlers[OPERATION_KINDS] = {
    [SANAD__COMMAND__BODY_TAKE_PAYMENT] = {.decide = decide_take_payment,
                                           .prefetch = prefetch_payment},
    [SANAD__COMMAND__BODY_REVERSE_PAYMENT] = {.decide = decide_reverse_payment},
    [SANAD__COMMAND__BODY_HAND_OVER] = {.decide = decide_hand_over},
    [SANAD__COMMAND__BODY_RESOLVE] = {.decide = decide_resolve},
};
