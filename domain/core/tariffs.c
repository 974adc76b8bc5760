#include "core/tariffs.h"

bool tariff_consider(struct tariff_choice *choice, struct tariff_dates tariff)
{
    bool applies = tariff.from <= choice->at && (tariff.until == NONE || choice->at < tariff.until);
    if (!applies || tariff.first_day <= choice->best_day)
        return false;
    choice->best_day = tariff.first_day;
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
