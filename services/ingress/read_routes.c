#include "ingress/read_routes.h"

#include "api/operations.h"
#include "providers/labels.h"
#include "reads.sql.h"

#define ONE(path_, name) .path = (path_), .sql = SQL_##name, .not_found = name##_NOT_FOUND
#define LIST(path_, name) .path = (path_), .sql = SQL_##name, .paged = true
#define REPORT(path_, name) .path = (path_), .sql = SQL_##name, .slow = true

static const struct term provider_state = {"state", TERM_CHOICE, .choices = &provider_state_labels};
static const struct labels sms_states = {
    .names = (const char *const[]){NULL, "queued", "published", "withheld", "sent", "delivered",
                                   "failed", "unknown", NULL}};
static const struct term sms_state = {"state", TERM_CHOICE, .choices = &sms_states};

/* Where a collector may see only their own, the query says so with :viewer. */
const struct read_route read_routes[] = {
    {LIST("/v1/subscribers", SUBSCRIBERS)},
    {ONE("/v1/subscribers/{id}", SUBSCRIBER)},
    {LIST("/v1/subscribers/{id}/ledger", LEDGER), .parent = SQL_SUBSCRIBER_EXISTS,
     .not_found = SUBSCRIBER_NOT_FOUND},
    {"/v1/subscribers/{id}/statement", SQL_STATEMENT, .not_found = SUBSCRIBER_NOT_FOUND},
    {LIST("/v1/meters", METERS)},
    {ONE("/v1/meters/{id}", METER)},
    {LIST("/v1/tariffs", TARIFFS)},
    {ONE("/v1/tariffs/{id}", TARIFF)},
    {LIST("/v1/invoices", INVOICES)},
    {ONE("/v1/invoices/{id}", INVOICE)},
    {LIST("/v1/payments", PAYMENTS)},
    {ONE("/v1/payments/{id}", PAYMENT)},
    {LIST("/v1/adjustments", ADJUSTMENTS), .managers_only = true},
    {ONE("/v1/adjustments/{id}", ADJUSTMENT), .managers_only = true},
    {LIST("/v1/handovers", HANDOVERS)},
    {ONE("/v1/handovers/{id}", HANDOVER)},
    {LIST("/v1/review", REVIEW), .managers_only = true},
    {ONE("/v1/review/{id}", REVIEW_ITEM), .managers_only = true},
    {LIST("/v1/periods", PERIODS), .managers_only = true},
    {ONE("/v1/periods/{id}", PERIOD), .managers_only = true},
    {LIST("/v1/members", MEMBERS), .managers_only = true},
    {ONE("/v1/members/{id}", MEMBER), .managers_only = true},
    {LIST("/v1/devices", DEVICES)},
    {ONE("/v1/devices/{id}", DEVICE)},
    {LIST("/v1/provider-accounts", PROVIDER_ACCOUNTS), .managers_only = true},
    {LIST("/v1/provider-payments", PROVIDER_PAYMENTS), .own_term = &provider_state},
    {ONE(PROVIDER_PAYMENT_PATH, PROVIDER_PAYMENT)},
    {LIST("/v1/statements", BANK_STATEMENTS), .managers_only = true},
    {ONE("/v1/statements/{id}", BANK_STATEMENT), .managers_only = true, .slow = true},
    {LIST("/v1/statements/{id}/lines", BANK_STATEMENT_LINES), .parent = SQL_BANK_STATEMENT_EXISTS,
     .not_found = BANK_STATEMENT_NOT_FOUND, .managers_only = true, .slow = true},
    {"/v1/me", SQL_ME, .not_found = MEMBER_NOT_FOUND},

    {REPORT("/v1/sms", SMS_MESSAGES), .paged = true, .own_term = &sms_state, .managers_only = true},
    {"/v1/sms/settings", SQL_SMS_SETTINGS, .managers_only = true},
    {"/v1/sms/templates", SQL_SMS_TEMPLATES, .managers_only = true},
    {REPORT("/v1/sms/bad-numbers", SMS_BAD_NUMBERS), .paged = true, .managers_only = true},
    {LIST("/v1/sms/opt-outs", SMS_OPT_OUTS), .managers_only = true},
    {LIST("/v1/sms/reminders", REMINDER_RUNS), .managers_only = true},
    {ONE("/v1/sms/reminders/{id}", REMINDER_RUN), .managers_only = true, .slow = true},
    {"/v1/subscribers/{id}/sms", SQL_SMS_PREFERENCE, .not_found = SUBSCRIBER_NOT_FOUND},
    {LIST("/v1/webhooks", WEBHOOKS), .managers_only = true},
    {ONE("/v1/webhooks/{id}", WEBHOOK), .managers_only = true},
    {REPORT("/v1/webhooks/{id}/attempts", WEBHOOK_ATTEMPTS), .paged = true, .managers_only = true,
     .parent = SQL_WEBHOOK, .not_found = WEBHOOK_NOT_FOUND},

    {REPORT("/v1/reports/summary", SUMMARY), .managers_only = true},
    {REPORT("/v1/reports/collections", COLLECTIONS), .managers_only = true},
    {REPORT("/v1/reports/cash", CASH)},
    {REPORT("/v1/reports/voucher-gaps", VOUCHER_GAPS)},
    {REPORT("/v1/reports/ageing", AGEING), .managers_only = true},
    {REPORT("/v1/reports/debtors", DEBTORS), .paged = true, .managers_only = true},
    {REPORT("/v1/reports/trial-balance", TRIAL_BALANCE), .managers_only = true},
    {0},
};

static const struct labels tariff_owners = {
    .names = (const char *const[]){NULL, "station", "subscriber", NULL}};
static const struct labels review_statuses = {
    .names = (const char *const[]){NULL, "open", "resolved", "all", NULL}};

static const struct labels line_results = {
    .names = (const char *const[]){NULL, "differences", "matched", "missing_in_books",
                                   "missing_in_statement", "wrong_amount", "repeated", NULL}};

const struct term query_terms[] = {
    {"result", TERM_CHOICE, .choices = &line_results},
    {"q", TERM_TEXT, .limit = 200},
    {"delivered", .type = TERM_FLAG},
    {"source_id", .type = TERM_ID},
    {"owner", TERM_CHOICE, .choices = &tariff_owners},
    {"state", TERM_CHOICE, .choices = &device_state_labels},
    {"status", TERM_CHOICE, .choices = &review_statuses},
    {0},
};
