#include "support/station.h"

#include "support/database.h"
#include "support/stack.h"

enum {
    STATION_LOCKS = 1396788804
};

static const struct answer *printed_by(const char *command)
{
    struct answer *printed = keep_new(struct answer, 1);
    answer_set_body(printed, run_ok("%s", command));
    if (field(printed, "member_id") == NULL || field(printed, "token") == NULL)
        story_fail("%s\nprinted no member_id or token: %s", command, printed->body);
    return printed;
}

static const struct member *member_in(const struct answer *printed)
{
    struct member *member = keep_new(struct member, 1);
    *member = (struct member){field(printed, "member_id"), field(printed, "device_id"),
                              field(printed, "token")};
    return member;
}

const struct member *new_member(const struct station *station, const char *role)
{
    return member_in(printed_by(text("sanad member add --station %s --name 'A %s' --role %s --json",
                                     station->id, role, role)));
}

const struct station *new_station_with(const char *options)
{
    const struct answer *printed =
        printed_by(text("sanad station create --name 'A station' %s --json", options));
    struct station *station = keep_new(struct station, 1);
    station->id = field(printed, "station_id");
    station->number = (int)sql_number("SELECT station FROM stations WHERE id = '%s'", station->id);
    station->manager = member_in(printed);
    station->collector = new_member(station, "collector");
    return station;
}

const struct station *new_station(void)
{
    return new_station_with("--currency YER --timezone Asia/Aden --country YE");
}

static const char *given(struct request request)
{
    return (assert_status)(ask_until_settled(request), 201)->key;
}

const char *given_tariff(const struct station *station, int price_per_kwh)
{
    return given(prepare(station->manager, "/v1/tariffs", "{'price_per_kwh':%d}", price_per_kwh));
}

const char *given_subscriber(const struct station *station, int opening_balance)
{
    const char *opening =
        opening_balance != 0 ? text(",'opening_balance':%d", opening_balance) : "";
    return given(prepare(station->manager, "/v1/subscribers",
                         "{'name':'Ali','phone':'+967771234567'%s}", opening));
}

const char *given_meter(const struct station *station, const char *subscriber)
{
    return given(prepare(station->collector, "/v1/meters",
                         "{'subscriber_id':'%s','serial':'%.18s','initial_reading':0}", subscriber,
                         new_key()));
}

const char *given_invoice(const struct station *station, const char *meter, int reading)
{
    return given(reading_of(station, meter, reading));
}

struct request reading_of(const struct station *station, const char *meter, int reading)
{
    return prepare(station->collector, "/v1/invoices", "{'meter_id':'%s','reading':%d}", meter,
                   reading);
}

struct request cash_from(const struct station *station, const char *subscriber, int amount)
{
    return prepare(station->collector, "/v1/payments",
                   "{'subscriber_id':'%s','amount':%d,'method':'cash'}", subscriber, amount);
}

struct request cash_on_invoice(const struct station *station, const char *subscriber,
                               const char *invoice, int amount)
{
    return prepare(station->collector, "/v1/payments",
                   "{'subscriber_id':'%s','invoice_id':'%s','amount':%d,'method':'cash'}",
                   subscriber, invoice, amount);
}

PGconn *hold_station(const struct station *station)
{
    return hold("SELECT pg_advisory_xact_lock(%d, %d)", STATION_LOCKS, station->number);
}

int64_t rows_in(const struct station *station, const char *table)
{
    return sql_number("SELECT count(*) FROM %s WHERE station = %d", table, station->number);
}

bool has_receipt(const struct station *station, const char *key)
{
    return sql_finds("SELECT FROM receipts WHERE station = %d AND id = '%s'", station->number, key);
}

void(assert_balance)(const struct station *station, const char *subscriber, const char *expected)
{
    struct request request = {.as = station->manager,
                              .path = text("/v1/subscribers/%s", subscriber)};
    (assert_field)(ask_until_settled(request), "balance", expected);
}

void(assert_books_sound)(const struct station *station)
{
    run_ok("sanad verify --station %s", station->id);
}
