/* Why a reading is refused, for the rules and for a sheet's import. */
#pragma once

#include "api/problems.h"
#include "core/consumption.h"

static inline enum problem reading_problem(enum reading_fault fault)
{
    static const enum problem problems[] = {
        [READING_OK] = PROBLEM_NONE,
        [READING_BEYOND_DIAL] = READING_EXCEEDS_DIGITS,
        [READING_WENT_BACK] = READING_BELOW_PREVIOUS,
        [READING_TOO_FAR] = AMOUNT_OVERFLOW,
    };
    return problems[fault];
}
