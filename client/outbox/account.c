#include "outbox/account.h"

#include "core/cycles.h"
#include "outbox.sql.h"
#include "outbox/amounts.h"
#include "outbox/estimate.h"
#include "outbox/fields.h"
#include "outbox/store.h"

#include <fnmatch.h>

enum {
    USUAL_CURRENCY_DIGITS = 2 /* for showing balances until the station is known */
};

/* The account as far as the operations have been counted. */
struct tally {
    sanad_outbox *outbox;
    json_t *account;
    json_t *cycles; /* what each meter has used of its latest cycle, and of any that it enters */
    const char *cycle;
    int currency_digits;
    bool estimated;
};

struct step {
    const char *key, *target;
    json_t *request;
    json_t *answer; /* NULL until the server has confirmed it */
    json_t *undone; /* this phone's own operation that it voids or reverses, or NULL */
    int64_t change; /* in the balance */
};

static int64_t money_in(const struct tally *tally, const json_t *object, const char *name)
{
    return amount_or(object, name, tally->currency_digits, 0);
}

static json_t *meter_called(const struct tally *tally, const char *id)
{
    return element_with(json_object_get(tally->account, "meters"), "id", id);
}

/* Each of these counts one kind of operation, and returns false if its effect cannot be told. */

static bool count_subscriber(struct tally *tally, struct step *step)
{
    json_object_set_new(tally->account, "subscriber",
                        json_pack("{s:s,s:s?,s:s?,s:s?,s:b}", "id", step->key, "name",
                                  text_in(step->request, "name"), "phone",
                                  text_in(step->request, "phone"), "account_number",
                                  text_in(step->request, "account_number"), "archived", false));
    step->change = money_in(tally, step->request, "opening_balance");
    return true;
}

static bool count_edit(struct tally *tally, struct step *step)
{
    json_object_update_existing(json_object_get(tally->account, "subscriber"), step->request);
    return true;
}

static json_t *install_meter(struct tally *tally, const struct step *step, int64_t multiplier,
                             int64_t unbilled)
{
    const json_t *request = step->request;
    json_t *meter = json_pack(
        "{s:s,s:O,s:s?,s:o,s:O?,s:o,s:o,s:b}", "id", step->key, "subscriber_id",
        json_object_get(tally->account, "id"), "serial", text_in(request, "serial"), "reading",
        amount_trimmed(amount_or(request, "initial_reading", READING_SCALE, 0), READING_SCALE),
        "digits", json_object_get(request, "digits"), "multiplier",
        amount_trimmed(amount_or(request, "multiplier", READING_SCALE, multiplier), READING_SCALE),
        "unbilled_consumption", amount_trimmed(unbilled, CONSUMPTION_SCALE), "in_service", true);
    json_array_append_new(json_object_get(tally->account, "meters"), meter);
    return meter;
}

static bool count_meter(struct tally *tally, struct step *step)
{
    return install_meter(tally, step, power_of_ten(READING_SCALE), 0) != NULL;
}

static bool count_replacement(struct tally *tally, struct step *step)
{
    json_t *old = meter_called(tally, step->target);
    int64_t unbilled = 0;
    if (old == NULL || !estimate_consumption(old, step->request, "final_reading", &unbilled))
        return false;
    json_object_set_new(old, "in_service", json_false());
    for (size_t i = 0; i < json_array_size(tally->cycles); i++) {
        json_t *cycle = json_array_get(tally->cycles, i);
        if (same_text(text_in(cycle, "meter_id"), step->target))
            json_object_set_new(cycle, "meter_id", json_string(step->key));
    }
    return install_meter(tally, step, amount_or(old, "multiplier", READING_SCALE, 0), unbilled);
}

/* Without a time, the present cycle. */
static int64_t cycle_of(const struct tally *tally, const char *time)
{
    json_auto_t *day =
        STORE_ASK(tally->outbox, SQL_STATION_DAY, TEXT(time), NUMBER(now_ms(tally->outbox)));
    return cycle_first_day(tally->cycle, json_integer_value(day));
}

/* The meter's entry in `cycles` for the cycle of `read_at`, begun afresh if there is none. */
static json_t *cycle_at(struct tally *tally, const char *meter_id, const char *read_at)
{
    int64_t wanted = cycle_of(tally, read_at);
    for (size_t i = 0; i < json_array_size(tally->cycles); i++) {
        json_t *cycle = json_array_get(tally->cycles, i);
        if (same_text(text_in(cycle, "meter_id"), meter_id) &&
            cycle_of(tally, text_in(cycle, "billed_at")) == wanted)
            return cycle;
    }
    json_t *cycle = json_pack("{s:s,s:s?}", "meter_id", meter_id, "billed_at", read_at);
    return json_array_append_new(tally->cycles, cycle) == 0 ? cycle : NULL;
}

static bool estimate_reading(struct tally *tally, struct step *step, json_t *meter)
{
    int64_t consumption = 0;
    if (meter == NULL || !estimate_consumption(meter, step->request, "reading", &consumption))
        return false;
    json_object_set_new(
        meter, "reading",
        amount_trimmed(amount_or(step->request, "reading", READING_SCALE, 0), READING_SCALE));
    json_object_set_new(meter, "unbilled_consumption", json_string("0"));

    json_t *cycle = cycle_at(tally, step->target, text_in(step->request, "read_at"));
    struct cycle_use used = {amount_or(cycle, "consumption", CONSUMPTION_SCALE, 0),
                             flag_in(cycle, "fee_charged")};
    struct unbilled unbilled = {text_in(tally->account, "id"), step->request, consumption,
                                tally->currency_digits};
    if (!estimate_amount(tally->outbox, &unbilled, &used, &step->change))
        return false;
    json_object_set_new(cycle, "consumption", amount_trimmed(used.consumption, CONSUMPTION_SCALE));
    json_object_set_new(cycle, "fee_charged", json_boolean(used.fee_charged));
    return true;
}

static bool count_reading(struct tally *tally, struct step *step)
{
    bool priced = estimate_reading(tally, step, meter_called(tally, step->target));
    tally->estimated |= step->answer == NULL;
    return amount_in(step->answer, "amount", tally->currency_digits, &step->change) || priced;
}

static bool count_payment(struct tally *tally, struct step *step)
{
    step->change = -amount_or(step->answer, "amount", tally->currency_digits,
                              money_in(tally, step->request, "amount"));
    return step->change != 0;
}

static bool count_adjustment(struct tally *tally, struct step *step)
{
    bool known = count_payment(tally, step);
    if (same_text(text_in(step->request, "kind"), "fee"))
        step->change = -step->change;
    return known;
}

static bool count_reversal(struct tally *tally, struct step *step)
{
    step->change = money_in(tally, step->answer != NULL ? step->answer : step->undone, "amount");
    return step->change != 0;
}

static bool count_void(struct tally *tally, struct step *step)
{
    json_t *invoice = element_with(json_object_get(tally->account, "invoices"), "id", step->target);
    if (invoice != NULL)
        step->undone = invoice;
    json_object_set(meter_called(tally, text_in(step->undone, "meter_id")), "reading",
                    json_object_get(step->undone, "previous_reading"));
    bool known = count_reversal(tally, step);
    step->change = -step->change;
    return known;
}

static const struct {
    const char *path;
    bool (*count)(struct tally *tally, struct step *step);
} kinds[] = {
    {"/v1/payments", count_payment},       {"/v1/invoices", count_reading},
    {"/v1/subscribers", count_subscriber}, {"/v1/subscribers/*/edit", count_edit},
    {"/v1/meters", count_meter},           {"/v1/meters/*/replace", count_replacement},
    {"/v1/adjustments", count_adjustment}, {"/v1/payments/*/reverse", count_reversal},
    {"/v1/invoices/*/void", count_void},
};

static json_t *object_in(const json_t *object, const char *name)
{
    return has_field(object, name) ? json_object_get(object, name) : NULL;
}

/* Lists the operation under "pending", and returns the balance after it. */
static int64_t count(struct tally *tally, const json_t *operation, int64_t balance)
{
    const char *path = text_in(operation, "path");
    struct step step = {.key = text_in(operation, "key"),
                        .target = text_in(operation, "target"),
                        .request = object_in(operation, "body"),
                        .answer = object_in(operation, "answer"),
                        .undone = object_in(operation, "undone")};
    bool known = false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (fnmatch(kinds[i].path, path, FNM_PATHNAME) == 0)
            known = kinds[i].count(tally, &step);
    int64_t after = 0;
    known = known && !__builtin_add_overflow(balance, step.change, &after);
    tally->estimated |= !known;
    json_array_append_new(
        json_object_get(tally->account, "pending"),
        json_pack("{s:s,s:s,s:s,s:o?}", "key", step.key, "path", path, "state",
                  text_in(operation, "state"), "amount",
                  known ? amount_fixed(step.change, tally->currency_digits) : NULL));
    return known ? after : balance;
}

json_t *account_view(sanad_outbox *outbox, const char *subscriber_id)
{
    json_auto_t *found = STORE_ASK(outbox, SQL_ACCOUNT, TEXT(subscriber_id));
    if (found == NULL)
        return NULL;
    json_t *account = json_object_get(found, "account");
    const json_t *station = json_object_get(found, "station");
    struct tally tally = {.outbox = outbox,
                          .account = account,
                          .cycles = json_object_get(found, "cycles"),
                          .cycle = text_in(station, "cycle"),
                          .currency_digits = currency_digits_in(station, USUAL_CURRENCY_DIGITS)};
    int64_t balance = money_in(&tally, json_object_get(account, "subscriber"), "balance");
    const json_t *operations = json_object_get(found, "operations");
    for (size_t i = 0; i < json_array_size(operations); i++)
        balance = count(&tally, json_array_get(operations, i), balance);

    json_object_set_new(account, "balance", amount_fixed(balance, tally.currency_digits));
    json_object_set_new(account, "estimated", json_boolean(tally.estimated));
    return has_field(account, "subscriber") ? json_incref(account) : NULL;
}
