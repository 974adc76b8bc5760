/* Payments through Stripe and MTN MoMo, and providers' and banks' statements. */
#include "api/feature.h"
#include "providers.sql.h"
#include "providers/evidence.h"
#include "providers/requirements.h"
#include "providers/rules.h"

static const struct operation operations[] = {
    {OPERATION(SAVE_PROVIDER_ACCOUNT, "provider_account.save", "/v1/provider-accounts", PAYMENT,
               provider_account_answer),
     .decide = decide_save_provider_account, .reach = REACH_STATION,
     .check = check_provider_account},
    {OPERATION(REQUEST_PROVIDER_PAYMENT, "provider_payment.request", "/v1/provider-payments",
               PAYMENT, provider_payment_answer),
     .decide = decide_request_provider_payment, .collectors = true,
     .check = check_provider_payment},
    {OPERATION(REFUND_PROVIDER_PAYMENT, "provider_payment.refund", PROVIDER_PAYMENT_PATH "/refund",
               PAYMENT, provider_payment_answer),
     .decide = decide_refund_provider_payment, .reach = REACH_STATION},
    {OPERATION(DECIDE_PROVIDER_PAYMENT, "provider_payment.decide", PROVIDER_PAYMENT_PATH "/decide",
               PAYMENT, provider_payment_answer),
     .decide = decide_provider_outcome, .reach = REACH_STATION},
    {OPERATION(RECONCILE, "statement.reconcile", "/v1/statements", PAYMENT, reconcile_answer),
     .decide = decide_reconcile, .large = true, .reach = REACH_STATION,
     .check = check_bank_statement, .alone = true},
    {OPERATION(PROVIDER_CALL, "provider.call", NULL, PAYMENT, evidence_answer),
     .decide = decide_evidence, .reach = REACH_STATION},
    {OPERATION(PROVIDER_NOTICE, "provider.notice", NULL, NOTICES, evidence_answer),
     .decide = decide_evidence, .reach = REACH_STATION},
    {0},
};

static const struct term provider_state = {"state", TERM_CHOICE, .choices = &provider_state_labels};

static const struct read_route reads[] = {
    {LIST("/v1/provider-accounts", PROVIDER_ACCOUNTS), .managers_only = true},
    {LIST("/v1/provider-payments", PROVIDER_PAYMENTS), .own_term = &provider_state},
    {ONE(PROVIDER_PAYMENT_PATH, PROVIDER_PAYMENT)},
    {LIST("/v1/statements", BANK_STATEMENTS), .managers_only = true},
    {ONE("/v1/statements/{id}", BANK_STATEMENT), .managers_only = true, .slow = true},
    {LIST("/v1/statements/{id}/lines", BANK_STATEMENT_LINES), .parent = SQL_BANK_STATEMENT_EXISTS,
     .not_found = BANK_STATEMENT_NOT_FOUND, .managers_only = true, .slow = true},
    {0},
};

static const struct term terms[] = {
    {"secret_key", TERM_SECRET, .limit = 512},
    {"notice_secret", TERM_SECRET, .limit = 512},
    {"api_user", TERM_SECRET, .limit = 512},
    {"api_key", TERM_SECRET, .limit = 512},
    {"subscription_key", TERM_SECRET, .limit = 512},
    {"refund_api_user", TERM_SECRET, .limit = 512},
    {"refund_api_key", TERM_SECRET, .limit = 512},
    {"refund_subscription_key", TERM_SECRET, .limit = 512},
    {"environment", TERM_TEXT, .limit = 64},
    {"payment_method", TERM_TEXT, .limit = 255},
    {"customer", TERM_TEXT, .limit = 255},
    {"payer_phone", TERM_CODE, .limit = 40},
    {"fallback_provider", TERM_CHOICE, .choices = &provider_labels},
    {"availability", TERM_CHOICE, .choices = &availability_labels},
    {"when_open", TERM_CHOICE, .choices = &when_open_labels},
    {"deciding", TERM_CHOICE, .choices = CHOICES("charge", "refund")},
    {"outcome", TERM_CHOICE, .choices = &managers_outcome_labels},
    {"finding", TERM_CHOICE, .choices = &finding_labels},
    {"step", TERM_CHOICE, .choices = &provider_step_labels},
    {"concurrency", TERM_COUNT, .sign = POSITIVE, .limit = 65},
    {"timeout_seconds", TERM_COUNT, .sign = POSITIVE, .limit = 91},
    {"deadline_seconds", TERM_COUNT, .sign = POSITIVE,
     .limit = 3601}, /* well before an idempotency key expires */
    {"max_unknown_seconds", TERM_COUNT, .sign = POSITIVE, .limit = 2592001},
    {"row", TERM_COUNT, .sign = POSITIVE, .limit = BILLION},
    {"call", TERM_COUNT, .sign = POSITIVE, .limit = BILLION},
    {"duration_ms", TERM_COUNT, .limit = BILLION},
    {"retry_after_ms", TERM_COUNT, .limit = BILLION},
    {"settled", .type = TERM_COUNT},
    {"attempt_id", .type = TERM_ID},
    {"never_resend", .type = TERM_FLAG},
    {"action", .type = TERM_TEXT},
    {"breaker", .type = TERM_TEXT},
    {"currency", .type = TERM_TEXT},
    {"detail", .type = TERM_TEXT},
    {"notice", .type = TERM_TEXT},
    {"notice_path", .type = TERM_TEXT},
    {"reported_amount", .type = TERM_TEXT},
    {"status_path", .type = TERM_TEXT},
    {"result", TERM_CHOICE,
     .choices = CHOICES("differences", "matched", "missing_in_books", "missing_in_statement",
                        "wrong_amount", "repeated")},
    {0},
};

static const struct constraint constraints[] = {
    {"provider_payments_open_key", PROVIDER_PAYMENT_UNRESOLVED},
    {"provider_accounts_public_id_key", IDEMPOTENCY_KEY_TAKEN},
    {0},
};

const struct feature providers_feature = {
    .operations = operations, .reads = reads, .terms = terms, .constraints = constraints};
