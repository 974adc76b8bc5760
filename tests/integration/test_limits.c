/* Each limit is reached, and one more is refused. What is already over one goes on working. */
#include "support/actions.h"
#include "support/bulk.h"
#include "support/harness.h"

static struct request meter_for(const struct station *station, const char *subscriber)
{
    return prepare(station->collector, "/v1/meters",
                   "{'subscriber_id':'%s','serial':'%s','initial_reading':0}", subscriber,
                   new_key());
}

static struct request removal_of(const struct station *station, const char *meter)
{
    return prepare(station->manager, text("/v1/meters/%s/remove", meter), "{}");
}

static void an_account_has_2000_meters_in_service(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 0);
    const struct request *meters = given_meters(station, ali, 1999);

    const struct request one_batch[] = {meter_for(station, ali), meter_for(station, ali),
                                        removal_of(station, meters[0].key), meter_for(station, ali),
                                        meter_for(station, ali)};
    const struct answer *upload = ask(upload_of(station->manager, one_batch, 5));

    assert_status(result_of(upload, 0), 201);
    assert_field(assert_status(result_of(upload, 1), 409), "code", "TOO_MANY_METERS");
    assert_status(result_of(upload, 3), 201);
    assert_field(assert_status(result_of(upload, 4), 409), "code", "TOO_MANY_METERS");
    const struct answer *in_arabic =
        ask(with_header(meter_for(station, ali), "Accept-Language: ar"));
    assert_contains(field(assert_problem(in_arabic, 409, "TOO_MANY_METERS"), "detail"),
                    "2000 عداد");
    assert_applied(ask(meter_for(station, given_subscriber(station, 0))));
}

static void an_account_over_the_limit_only_cannot_grow(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    given_tariff(station, 10);
    const char *ali = given_subscriber(station, 0);
    const struct request *meters = given_meters(station, ali, 2010);

    assert_problem(ask(meter_for(station, ali)), 409, "TOO_MANY_METERS");

    const char *successor = id_made_by(swap_meter(station, meters[2009].key, 3, 0));
    assert_shows(read_meter(station, successor, 2, NULL), "amount=50.00");
    assert_shows(take_cash(station, ali, 50, NULL), "balance=0.00");
    assert_applied(ask(removal_of(station, meters[0].key)));
    assert_books_sound(station);
}

static void an_account_has_3000_retired_meters(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 0), *meter = given_meter(station, ali);
    struct request *swaps = keep_new(struct request, 3000);
    for (size_t i = 0; i < 3000; i++) {
        swaps[i] = prepare(station->collector, text("/v1/meters/%s/replace", meter),
                           "{'final_reading':0,'serial':'S%zu','initial_reading':0}", i);
        meter = swaps[i].key;
    }
    upload_all(station->collector, swaps, 3000);

    assert_problem(swap_meter(station, meter, 0, 0), 409, "TOO_MANY_RETIRED_METERS");
    assert_field(get(station->manager, "/v1/meters/%s", meter), "in_service", "true");
    assert_applied(ask(removal_of(station, meter)));
    assert_problem(ask(meter_for(station, ali)), 409, "TOO_MANY_RETIRED_METERS");
}

static struct request tariff_for(const struct station *station, const char *subscriber)
{
    return prepare(station->manager, "/v1/tariffs", "{'price_per_kwh':7,'subscriber_id':%s}",
                   subscriber == NULL ? "null" : text("\"%s\"", subscriber));
}

static void an_account_has_2000_tariffs_and_a_station_10000(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const char *ali = given_subscriber(station, 0);

    given_many(tariff_for(station, ali), 2000);
    assert_problem(ask(tariff_for(station, ali)), 409, "TOO_MANY_TARIFFS");
    given_many(tariff_for(station, NULL), 10000);
    assert_problem(ask(tariff_for(station, NULL)), 409, "TOO_MANY_TARIFFS");

    assert_applied(ask(tariff_for(station, given_subscriber(station, 0))));
    assert_shows(read_meter(station, given_meter(station, ali), 2, NULL), "amount=14.00");
}

static void a_station_has_5000_members(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    struct request member =
        prepare(station->manager, "/v1/members", "{'name':'Huda','role':'collector'}");
    given_many(member, 5000 - 2);

    assert_problem(ask(member), 409, "TOO_MANY_MEMBERS");
    assert_contains(
        run("sanad member add --station %s --name Huda --role collector", station->id)->err,
        "TOO_MANY_MEMBERS");
}

static void a_member_has_500_devices_until_one_is_revoked(void **state G_GNUC_UNUSED)
{
    const struct station *station = new_station();
    const struct member *as = station->collector;
    const struct request *devices = given_many(prepare(as, "/v1/devices", "{'token':'#'}"), 499);

    assert_problem(post(as, "/v1/devices", "{'token':'%s'}", new_key()), 409, "TOO_MANY_DEVICES");

    new_device(station->manager, station->manager->id);
    assert_applied(post(as, text("/v1/devices/%s/revoke", devices[0].key), "{}"));
    new_device(as, as->id);
    assert_problem(post(as, "/v1/devices", "{'token':'%s'}", new_key()), 409, "TOO_MANY_DEVICES");
}

STORIES(STORY(an_account_has_2000_meters_in_service),
        STORY(an_account_over_the_limit_only_cannot_grow),
        STORY(an_account_has_3000_retired_meters),
        STORY(an_account_has_2000_tariffs_and_a_station_10000), STORY(a_station_has_5000_members),
        STORY(a_member_has_500_devices_until_one_is_revoked))
