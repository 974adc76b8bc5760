/* Stations, receipts, the ledger and the log of events, with the reports and terms that belong to
 * no one feature. */
#include "api/feature.h"
#include "books/decision.h"
#include "ledger.sql.h"

/* A withdrawal is sent under the key of the command that it withdraws, and a key has one receipt.
 * So it need do nothing: whichever of the two is decided second is refused as a reused key. */
static enum problem decide_withdrawal(struct decision *decision)
{
    Sanad__WithdrawalAnswer answer = SANAD__WITHDRAWAL_ANSWER__INIT;
    answer.state = "withdrawn";
    return give_answer(decision, &answer.base);
}

static const struct operation operations[] = {
    /* On both topics, since the command is often waiting for a worker that has stopped. */
    {OPERATION(WITHDRAW, "operation.withdraw", "/v1/withdrawals", PAYMENT, withdrawal_answer),
     .decide = decide_withdrawal, .on_both_topics = true},
    {0},
};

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

const struct feature ledger_feature = {.operations = operations, .reads = reads, .terms = terms};
