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

void an_ended_tariff_reaches_the_phone(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 300);
    const char *huda = given_subscriber(station, 0), *meter = given_meter(station, huda);
    const char *gift =
        given_tariff_of(station, text("'subscriber_id':'%s','price_per_kwh':0", huda));
    const struct phone *phone = new_phone(station->collector);
    sync_fully(phone);

    assert_applied(post(station->manager, text("/v1/tariffs/%s/end", gift), "{}"));
    sync_fully(phone);

    save(phone, "/v1/invoices", "{'meter_id':'%s','reading':10}", meter);
    assert_string_equal(json_field(account_on(phone, huda), "pending.0.amount"), "3000.00");
}

/* Whichever offset the zone has today, it would put one of these pairs on a single day. */
void a_tariffs_first_day_is_the_stations_in_any_season(void **state G_GNUC_UNUSED)
{
    static const char *const starts[][2] = {{"2025-07-01T00:00:00+03:00", "2025-06-30T12:00:00Z"},
                                            {"2025-01-01T12:00:00Z", "2024-12-31T23:30:00+02:00"}};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        const struct station *station =
            new_station_with("--currency EUR --timezone Europe/Athens --country GR");
        given_tariff_of(station, text("'price_per_kwh':2,'effective_from':'%s'", starts[i][0]));
        given_tariff_of(station, text("'price_per_kwh':1,'effective_from':'%s'", starts[i][1]));
        const char *huda = given_subscriber(station, 0), *meter = given_meter(station, huda);
        const struct phone *phone = new_phone(station->collector);
        sync_fully(phone);

        save(phone, "/v1/invoices", "{'meter_id':'%s','reading':10}", meter);
        assert_string_equal(json_field(account_on(phone, huda), "pending.0.amount"), "20.00");
        assert_shows(read_meter(station, meter, 10, NULL), "amount=20.00");
    }
}
