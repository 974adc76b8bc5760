#include "outbox/estimate.h"

#include "core/consumption.h"
#include "core/tariffs.h"
#include "outbox.sql.h"
#include "outbox/amounts.h"
#include "outbox/fields.h"
#include "outbox/store.h"

bool estimate_consumption(const json_t *meter, const json_t *request, const char *name,
                          int64_t *consumption)
{
    struct dial dial = {quantity_or(meter, "digits", 0, NONE),
                        quantity_or(meter, "multiplier", 0, power_of_ten(READING_SCALE))};
    int64_t from = quantity_or(meter, "reading", 0, 0), to = quantity_or(request, name, 0, NONE);
    int64_t inherited = amount_or(meter, "unbilled_consumption", CONSUMPTION_SCALE, 0);
    int64_t measured = 0;
    return to != NONE && inherited >= 0 &&
           dial_consumption(dial, from, to, flag_in(request, "rollover"), &measured) ==
               READING_OK &&
           !__builtin_add_overflow(measured, inherited, consumption);
}

/* The subscriber's own, or for NULL the station's. The caller frees it. */
static json_t *tariff_in_force(sanad_outbox *outbox, const char *subscriber_id, int currency_digits,
                               struct tariff_found *found)
{
    json_auto_t *saved = STORE_ASK(outbox, SQL_TARIFF_DATES, TEXT(subscriber_id));
    struct tariff_choice choice = {now_ms(outbox) * 1000, NONE};
    const char *id = NULL;
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const json_t *dates = json_array_get(saved, i);
        int64_t until = has_field(dates, "until") ? integer_in(dates, "until") : NONE;
        if (tariff_consider(&choice, (struct tariff_dates){integer_in(dates, "from"), until,
                                                           integer_in(dates, "first_day")}))
            id = text_in(dates, "id");
    }
    json_t *tariff = id != NULL ? STORE_ASK(outbox, SQL_TARIFF, TEXT(id)) : NULL;
    *found = (struct tariff_found){json_array_size(saved) > 0, tariff != NULL,
                                   quantity_or(tariff, "fixed_fee", currency_digits, NONE)};
    return tariff;
}

/* Gives their number, or 0 if one cannot be read. A flat price is its own single block. */
static size_t read_blocks(const json_t *priced, int64_t *prices, int64_t *limits)
{
    const json_t *blocks = json_object_get(priced, "blocks");
    size_t count = MAX_OF(json_array_size(blocks), 1);
    if (count > MOST_BLOCKS)
        return 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *block = json_array_size(blocks) == 0 ? priced : json_array_get(blocks, i);
        prices[i] = quantity_or(block, "price_per_kwh", 0, NONE);
        limits[i] = quantity_or(block, "up_to", 0, NONE);
        if (prices[i] == NONE || (limits[i] == NONE && i + 1 < count))
            return 0;
    }
    return count;
}

bool estimate_amount(sanad_outbox *outbox, const struct unbilled *unbilled, struct cycle_use *used,
                     int64_t *amount)
{
    int digits = unbilled->currency_digits;
    struct tariff_found own, station;
    json_auto_t *own_tariff = tariff_in_force(outbox, unbilled->subscriber_id, digits, &own);
    json_auto_t *station_tariff = tariff_in_force(outbox, NULL, digits, &station);
    const json_t *priced[] = {[PRICE_FROM_NOWHERE] = NULL,
                              [PRICE_FROM_SUBSCRIBER] = own_tariff,
                              [PRICE_FROM_STATION] = station_tariff,
                              [PRICE_FROM_REQUEST] = unbilled->request};

    int64_t prices[MOST_BLOCKS], limits[MOST_BLOCKS];
    size_t count = read_blocks(priced[tariff_price_source(own, station)], prices, limits);
    struct usage usage = {
        {count, prices, limits}, unbilled->consumption, tariff_cycle_fee(own, station), digits};
    struct bill bill;
    if (count == 0 || used->consumption < 0 || !price_usage(&usage, used, &bill))
        return false;
    *amount = bill.amount;
    return true;
}
