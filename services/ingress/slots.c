#include "ingress/slots.h"

static size_t held_by(const struct slots *slots, int32_t station)
{
    size_t held = 0;
    for (size_t i = 0; i < slots->count; i++)
        held += slots->holders[i] == station;
    return held;
}

static bool hand_over(struct slots *slots, int32_t from, int32_t to)
{
    for (size_t i = 0; i < slots->count; i++)
        if (slots->holders[i] == from) {
            slots->holders[i] = to;
            return true;
        }
    return false;
}

bool slots_take(struct slots *slots, int32_t station)
{
    return held_by(slots, station) < slots->each_station && hand_over(slots, 0, station);
}

void slots_give_back(struct slots *slots, int32_t station)
{
    hand_over(slots, station, 0);
}
