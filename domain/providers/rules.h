/* The rules that feature.c names. */
#pragma once

#include "books/decision.h"

enum problem decide_save_provider_account(struct decision *decision);
enum problem decide_request_provider_payment(struct decision *decision);
enum problem decide_refund_provider_payment(struct decision *decision);
enum problem decide_provider_outcome(struct decision *decision);
enum problem decide_reconcile(struct decision *decision);
