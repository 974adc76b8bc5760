/* Tariffs, invoices, and the fees, discounts and write-offs that adjust them. */
#include "api/feature.h"
#include "core/pricing.h"
#include "invoicing.sql.h"
#include "invoicing/rules.h"

static const struct operation operations[] = {
    {OPERATION(SAVE_TARIFF, "tariff.save", "/v1/tariffs", BILLING, tariff_answer),
     .decide = decide_save_tariff, .reach = REACH_STATION, .check = check_tariff},
    {OPERATION(END_TARIFF, "tariff.end", "/v1/tariffs/{id}/end", BILLING, tariff_dates_answer),
     .decide = decide_end_tariff, .reach = REACH_STATION},
    {OPERATION(ISSUE_INVOICE, "invoice.issue", "/v1/invoices", BILLING, invoice_answer),
     .decide = decide_issue_invoice, .collectors = true, .prefetch = prefetch_invoice},
    {OPERATION(VOID_INVOICE, "invoice.void", "/v1/invoices/{id}/void", BILLING, entry_answer),
     .decide = decide_void_invoice},
    {OPERATION(CORRECT_INVOICE, "invoice.correct", "/v1/invoices/{id}/correct", BILLING,
               invoice_answer),
     .decide = decide_correct_invoice},
    {OPERATION(ADJUST, "adjustment.post", "/v1/adjustments", BILLING, entry_answer),
     .decide = decide_adjust},
    {OPERATION(REVERSE_ADJUSTMENT, "adjustment.reverse", "/v1/adjustments/{id}/reverse", BILLING,
               entry_answer),
     .decide = decide_reverse_adjustment},
    {0},
};

static const struct read_route reads[] = {
    {LIST("/v1/tariffs", TARIFFS)},
    {ONE("/v1/tariffs/{id}", TARIFF)},
    {LIST("/v1/invoices", INVOICES)},
    {ONE("/v1/invoices/{id}", INVOICE)},
    {LIST("/v1/adjustments", ADJUSTMENTS), .managers_only = true},
    {ONE("/v1/adjustments/{id}", ADJUSTMENT), .managers_only = true},
    {0},
};

static const struct term terms[] = {
    {"tariff_id", .type = TERM_ID},
    {"effective_from", .type = TERM_TIME},
    {"effective_until", .type = TERM_TIME},
    {"price_per_kwh", TERM_DECIMAL, .scale = PRICE_SCALE, .limit = PRICE_LIMIT},
    {"fixed_fee", MONEY(NOT_NEGATIVE)},
    {"blocks", TERM_LIST, .limit = MOST_BLOCKS},
    {"up_to", READING, .sign = POSITIVE},
    {"invoice_id", .type = TERM_ID},
    {"number", .type = TERM_COUNT, .sign = POSITIVE, .limit = 1000 * BILLION},
    {"read_at", .type = TERM_TIME},
    {"consumption", CONSUMPTION},
    {"lines", TERM_LIST, .limit = 20000},
    {"arrears", MONEY(SIGNED)},
    {"total", MONEY(NOT_NEGATIVE)},
    {"remaining", MONEY(NOT_NEGATIVE)},
    {"carried_into", .type = TERM_ID},
    {"corrects", .type = TERM_ID},
    {"kind", TERM_CHOICE, .choices = &adjustment_kind_labels},
    {"kind", TERM_TEXT, .only_in = &sanad__invoice_line__descriptor},
    {"owner", TERM_CHOICE, .choices = CHOICES("station", "subscriber")},
    {0},
};

const struct feature invoicing_feature = {.operations = operations, .reads = reads, .terms = terms};
