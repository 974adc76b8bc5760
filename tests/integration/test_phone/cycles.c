/* The phone, the worker and the feed's latest_cycle_of count a cycle's use alike. */
#include "phone.h"
#include "support/actions.h"
#include "vectors/vectors.h"

static const char *save_reading(const struct phone *phone, const char *meter, const json_t *vector)
{
    return save(phone, "/v1/invoices", "{'meter_id':'%s','reading':%d,'read_at':'%s'}", meter,
                vector_number(vector, "reading"), vector_text(vector, "read_at"));
}

void cycles_are_counted_alike_on_the_phone_and_the_server(void **state G_GNUC_UNUSED)
{
    const struct station *station =
        new_station_with("--currency YER --timezone Asia/Aden --country YE --cycle 10-days");
    given_tariff_of(station, "'fixed_fee':100,"
                             "'blocks':[{'up_to':10,'price_per_kwh':1},{'price_per_kwh':10}]");
    const char *huda = given_subscriber(station, 0), *meter = given_meter(station, huda);
    const struct phone *offline = new_phone(station->collector);
    sync_fully(offline);

    int place = 0;
    EACH_VECTOR (vector, "cycles", "readings") {
        const char *amount = vector_text(vector, "amount");
        save_reading(offline, meter, vector);
        assert_string_equal(
            json_field(account_on(offline, huda), text("pending.%d.amount", place++)), amount);
        assert_field(read_meter(station, meter, vector_number(vector, "reading"),
                                text("'read_at':'%s'", vector_text(vector, "read_at"))),
                     "amount", amount);
        assert_field(get(station->collector, "/v1/changes"), "items.1.cycles.0.consumption",
                     vector_text(vector, "latest_cycle_used"));
    }
}
