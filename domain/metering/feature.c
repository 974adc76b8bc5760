/* Meters, and what becomes of their consumption when they are replaced. */
#include "api/feature.h"
#include "metering.sql.h"
#include "metering/rules.h"

static const struct operation operations[] = {
    {OPERATION(ADD_METER, "meter.add", "/v1/meters", BILLING, meter_answer),
     .decide = decide_add_meter, .collectors = true},
    {OPERATION(REPLACE_METER, "meter.replace", "/v1/meters/{id}/replace", BILLING, meter_answer),
     .decide = decide_replace_meter, .collectors = true, .reach = REACH_NAMES},
    {OPERATION(REMOVE_METER, "meter.remove", "/v1/meters/{id}/remove", BILLING, meter_answer),
     .decide = decide_remove_meter, .reach = REACH_NAMES},
    {0},
};

static const struct read_route reads[] = {
    {LIST("/v1/meters", METERS)},
    {ONE("/v1/meters/{id}", METER)},
    {0},
};

static const struct term terms[] = {
    {"meter_id", .type = TERM_ID},
    {"serial", TERM_CODE, .limit = 64, .unique = true},
    {"digits", .type = TERM_COUNT, .sign = POSITIVE, .limit = METER_DIGITS_LIMIT},
    {"multiplier", TERM_DECIMAL, .scale = READING_SCALE, .sign = POSITIVE,
     .limit = MULTIPLIER_LIMIT},
    {"in_service", .type = TERM_FLAG},
    {"rollover", .type = TERM_FLAG},
    {"reading", READING},
    {"initial_reading", READING},
    {"final_reading", READING},
    {"previous_reading", READING},
    {"unbilled_consumption", CONSUMPTION},
    {0},
};

static const struct constraint constraints[] = {
    {"meters_serial_key", METER_SERIAL_DUPLICATE},
    {0},
};

const struct feature metering_feature = {
    .operations = operations, .reads = reads, .terms = terms, .constraints = constraints};
