/* The commands of sanad.commands.payment. */
#pragma once

#include "worker/handler.h"

extern const struct handler payment_handlers[OPERATION_KINDS];

void prefetch_payment(struct books *books, int64_t station, const Sanad__Command *command);
enum problem decide_take_payment(struct decision *decision);
enum problem decide_reverse_payment(struct decision *decision);
enum problem decide_hand_over(struct decision *decision);
enum problem decide_resolve(struct decision *decision);

enum problem decide_save_provider_account(struct decision *decision);
enum problem decide_request_provider_payment(struct decision *decision);
enum problem decide_refund_provider_payment(struct decision *decision);
enum problem decide_provider_outcome(struct decision *decision);
enum problem decide_reconcile(struct decision *decision);
