#include "core/consumption.h"

int64_t dial_full_turn(int64_t digits)
{
    return digits == NONE ? INT64_MAX : power_of_ten((int)digits + READING_SCALE);
}

enum reading_fault dial_advance(int64_t digits, int64_t from, int64_t to, bool rollover,
                                int64_t *advance)
{
    if (to >= dial_full_turn(digits))
        return READING_BEYOND_DIAL;
    if (to < from && (!rollover || digits == NONE))
        return READING_WENT_BACK;
    *advance = to < from ? dial_full_turn(digits) - from + to : to - from;
    return READING_OK;
}

enum reading_fault dial_consumption(struct dial dial, int64_t from, int64_t to, bool rollover,
                                    int64_t *consumption)
{
    int64_t advance = 0;
    enum reading_fault fault = dial_advance(dial.digits, from, to, rollover, &advance);
    if (fault != READING_OK)
        return fault;
    bool fits = decimal_round(advance, dial.multiplier, 0, consumption);
    return fits && *consumption < CONSUMPTION_LIMIT ? READING_OK : READING_TOO_FAR;
}
