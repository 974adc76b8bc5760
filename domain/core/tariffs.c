#include "core/tariffs.h"

bool tariff_consider(struct tariff_choice *choice, int64_t from, int64_t until)
{
    bool applies = from <= choice->at && (until == NONE || choice->at < until);
    if (!applies || from <= choice->best_from)
        return false;
    choice->best_from = from;
    return true;
}

enum price_source tariff_price_source(struct tariff_found own, struct tariff_found station)
{
    if (own.in_force)
        return PRICE_FROM_SUBSCRIBER;
    if (station.in_force)
        return PRICE_FROM_STATION;
    return station.any_saved ? PRICE_FROM_NOWHERE : PRICE_FROM_REQUEST;
}

static int64_t fee_of(struct tariff_found tariff, int64_t otherwise)
{
    return tariff.in_force && tariff.fixed_fee != NONE ? tariff.fixed_fee : otherwise;
}

int64_t tariff_cycle_fee(struct tariff_found own, struct tariff_found station)
{
    return fee_of(own, fee_of(station, 0));
}
