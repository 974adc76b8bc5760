/* The queue of refusals and doubts that a manager must resolve. */
#include "api/feature.h"
#include "review.sql.h"
#include "review/rules.h"

static const struct operation operations[] = {
    {OPERATION(RESOLVE, "review.resolve", "/v1/review/{id}/resolve", PAYMENT, resolution_answer),
     .decide = decide_resolve, .reach = REACH_STATION},
    {0},
};

static const struct term review_status = {"status", TERM_CHOICE,
                                          .choices = CHOICES("open", "resolved", "all")};

static const struct read_route reads[] = {
    {LIST("/v1/review", REVIEW), .managers_only = true, .own_term = &review_status},
    {ONE("/v1/review/{id}", REVIEW_ITEM), .managers_only = true},
    {0},
};

static const struct term terms[] = {
    {"decision", TERM_CHOICE, .choices = &review_decision_labels},
    {"resolution", .type = TERM_TEXT},
    {0},
};

static const struct constraint constraints[] = {
    {"refusals_pkey", IDEMPOTENCY_KEY_REUSED},
    {0},
};

const struct feature review_feature = {
    .operations = operations, .reads = reads, .terms = terms, .constraints = constraints};
