#include "payment/rules.h"

#include "books/members.h"
#include "providers/evidence.h"

const struct handler payment_handlers[OPERATION_KINDS] = {
    [SANAD__COMMAND__BODY_TAKE_PAYMENT] = {.decide = decide_take_payment,
                                           .prefetch = prefetch_payment},
    [SANAD__COMMAND__BODY_REVERSE_PAYMENT] = {.decide = decide_reverse_payment},
    [SANAD__COMMAND__BODY_HAND_OVER] = {.decide = decide_hand_over},
    [SANAD__COMMAND__BODY_RESOLVE] = {.decide = decide_resolve},
    [SANAD__COMMAND__BODY_REVOKE_DEVICE] = {.decide = decide_revoke_device},
    [SANAD__COMMAND__BODY_SAVE_PROVIDER_ACCOUNT] = {.decide = decide_save_provider_account},
    [SANAD__COMMAND__BODY_REQUEST_PROVIDER_PAYMENT] = {.decide = decide_request_provider_payment},
    [SANAD__COMMAND__BODY_REFUND_PROVIDER_PAYMENT] = {.decide = decide_refund_provider_payment},
    [SANAD__COMMAND__BODY_DECIDE_PROVIDER_PAYMENT] = {.decide = decide_provider_outcome},
    [SANAD__COMMAND__BODY_RECONCILE] = {.decide = decide_reconcile, .alone = true},
    [SANAD__COMMAND__BODY_PROVIDER_CALL] = {.decide = decide_evidence},
};
