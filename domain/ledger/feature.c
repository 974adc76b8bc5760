/* Stations, receipts, the ledger and the log of events, with the reports and terms that belong to
 * no one feature. */
#include "api/feature.h"
#include "ledger.sql.h"

static const struct read_route reads[] = {
    {REPORT("/v1/reports/summary", SUMMARY), .managers_only = true},
    {REPORT("/v1/reports/ageing", AGEING), .managers_only = true},
    {REPORT("/v1/reports/debtors", DEBTORS), .paged = true, .managers_only = true},
    {REPORT("/v1/reports/trial-balance", TRIAL_BALANCE), .managers_only = true},
    {0},
};

static const struct term terms[] = {
    {"id", .type = TERM_ID},
    {"member_id", .type = TERM_ID},
    {"subscriber_id", .type = TERM_ID},
    {"from", .type = TERM_TIME},
    {"until", .type = TERM_TIME},
    {"occurred_at", .type = TERM_TIME},
    {"limit", .type = TERM_COUNT, .sign = POSITIVE, .limit = BILLION},
    {"amount", MONEY(POSITIVE)},
    {"balance", MONEY(SIGNED)},
    {"name", TERM_TEXT, .limit = 200},
    {"reason", TERM_TEXT, .limit = 500},
    {"state", .type = TERM_TEXT},
    {"status", .type = TERM_TEXT},
    {0},
};

const struct feature ledger_feature = {.reads = reads, .terms = terms};
