/* Payments that a member takes, in cash or by transfer. */
#include "api/feature.h"
#include "payments.sql.h"
#include "payments/rules.h"

static const struct operation operations[] = {
    {OPERATION(TAKE_PAYMENT, "payment.take", "/v1/payments", PAYMENT, payment_answer),
     .decide = decide_take_payment, .collectors = true, .prefetch = prefetch_payment},
    {OPERATION(REVERSE_PAYMENT, "payment.reverse", "/v1/payments/{id}/reverse", PAYMENT,
               entry_answer),
     .decide = decide_reverse_payment, .reach = REACH_NAMES},
    {0},
};

static const struct read_route reads[] = {
    {LIST("/v1/payments", PAYMENTS)},
    {ONE("/v1/payments/{id}", PAYMENT)},
    {REPORT("/v1/reports/collections", COLLECTIONS), .managers_only = true},
    {0},
};

static const struct term terms[] = {
    {"payment_id", .type = TERM_ID},
    {"method", TERM_CHOICE, .choices = &payment_method_labels},
    {"received_at", .type = TERM_TIME},
    {"allow_credit", .type = TERM_FLAG},
    {"voucher_number", .type = TERM_COUNT, .sign = POSITIVE, .limit = VOUCHER_LIMIT},
    {"replaces", .type = TERM_ID},
    {"provider", TERM_CODE, .limit = 64, .may_be_empty = true, .choices = &provider_labels},
    {"provider_reference", TERM_CODE, .limit = 128, .may_be_empty = true, .unique = true},
    {0},
};

static const struct constraint constraints[] = {
    {"payments_reference_key", PAYMENT_REFERENCE_DUPLICATE},
    {0},
};

const struct feature payments_feature = {
    .operations = operations, .reads = reads, .terms = terms, .constraints = constraints};
