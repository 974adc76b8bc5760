/* Closing the books up to a date. */
#include "api/feature.h"
#include "periods.sql.h"
#include "periods/rules.h"

static const struct operation operations[] = {
    {OPERATION(CLOSE_PERIOD, "period.close", "/v1/periods/close", BILLING, period_answer),
     .decide = decide_close_period, .reach = REACH_STATION, .bulk = queue_closing_entries},
    {0},
};

static const struct read_route reads[] = {
    {LIST("/v1/periods", PERIODS), .managers_only = true},
    {ONE("/v1/periods/{id}", PERIOD), .managers_only = true},
    {0},
};

static const struct constraint constraints[] = {
    {"amount_overflow", AMOUNT_OVERFLOW},
    {0},
};

const struct feature periods_feature = {
    .operations = operations, .reads = reads, .constraints = constraints};
