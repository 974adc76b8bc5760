/* The cash that collectors hold, and hand over. */
#include "api/feature.h"
#include "cash.sql.h"
#include "cash/rules.h"

static const struct operation operations[] = {
    {OPERATION(HAND_OVER, "handover.record", "/v1/handovers", PAYMENT, handover_answer),
     .decide = decide_hand_over, .reach = REACH_STATION},
    {OPERATION(REVERSE_HANDOVER, "handover.reverse", "/v1/handovers/{id}/reverse", PAYMENT,
               handover_answer),
     .decide = decide_reverse_handover, .reach = REACH_STATION},
    {0},
};

static const struct read_route reads[] = {
    {LIST("/v1/handovers", HANDOVERS)},
    {ONE("/v1/handovers/{id}", HANDOVER)},
    {REPORT("/v1/reports/cash", CASH)},
    {REPORT("/v1/reports/voucher-gaps", VOUCHER_GAPS)},
    {0},
};

static const struct term terms[] = {
    {"cash_held", MONEY(SIGNED)},
    {0},
};

const struct feature cash_feature = {.operations = operations, .reads = reads, .terms = terms};
