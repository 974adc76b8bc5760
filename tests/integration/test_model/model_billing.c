/* Tariffs, meters and invoices. A meter and those that replace it are one line. */
#include "model.h"

#include <time.h>

static int64_t start_of(const struct step *tariff)
{
    return number_or(tariff->body, "effective_from", tariff->arrival);
}

static int64_t end_of(const struct step *tariff)
{
    return number_or(tariff->body, "effective_until", INT64_MAX);
}

static int64_t first_day_of(const struct model *model, int tariff)
{
    return (start_of(model->things[tariff].step) + model->setting.utc_offset) / DAY;
}

/* `owner` is NONE for the station. */
static int tariff_in_force(const struct model *model, int owner, int64_t at)
{
    int best = NONE;
    EACH (id, model, TARIFF) {
        const struct step *tariff = model->things[id].step;
        if (model->things[id].subscriber == owner && start_of(tariff) <= at &&
            at < model->things[id].until &&
            (best == NONE || first_day_of(model, id) >= first_day_of(model, best)))
            best = id;
    }
    return best;
}

static int64_t stations_fee(const struct model *model, int tariff)
{
    return tariff == NONE ? 0 : model->things[tariff].fee;
}

static int64_t fee_kept(const struct model *model)
{
    int64_t now = model->step->arrival;
    int then = tariff_in_force(model, NONE, MAX(start_of(model->step), now));
    return stations_fee(model, then != NONE ? then : tariff_in_force(model, NONE, now));
}

void rule_save_tariff(struct model *model, const json_t *body)
{
    int subscriber = id_in(body, "subscriber_id");
    if (subscriber != NONE)
        find(model, subscriber, SUBSCRIBER);
    object_if(model, end_of(model->step) <= start_of(model->step), 422, "TARIFF_ALREADY_ENDED");
    if (is_refused(model))
        return;
    make(model, (struct thing){TARIFF, .subscriber = subscriber, .until = end_of(model->step),
                               .fee = number_or(body, "fixed_fee", fee_kept(model))});
    figure(model, "effective_from", start_of(model->step));
}

void rule_end_tariff(struct model *model, const json_t *body)
{
    struct thing *tariff = find(model, model->step->target, TARIFF);
    if (tariff == NULL)
        return;
    int64_t until =
        MAX(number_or(body, "effective_until", model->step->arrival), start_of(tariff->step));
    if (object_if(model, tariff->until <= until, 409, "TARIFF_ENDS_SOONER"))
        return;
    tariff->until = until;
    figure(model, "effective_until", until);
}

static int64_t own_fee_or(const struct model *model, int tariff, int64_t otherwise)
{
    return tariff == NONE ? otherwise
                          : number_or(model->things[tariff].step->body, "fixed_fee", otherwise);
}

static struct terms terms_for(struct model *model, int subscriber, const json_t *body)
{
    int own = tariff_in_force(model, subscriber, model->step->arrival);
    int stations = tariff_in_force(model, NONE, model->step->arrival);
    struct terms terms = {own != NONE ? own : stations, number(body, "price_per_kwh"),
                          own_fee_or(model, own, stations_fee(model, stations))};
    bool phone_counts = has(body, "price_per_kwh");
    EACH (id, model, TARIFF)
        phone_counts &= model->things[id].subscriber != NONE;
    object_if(model, terms.tariff == NONE && !phone_counts, 422, "PRICE_MISSING");
    return terms;
}

static int64_t line_amount(const struct model *model, int64_t consumption, int64_t price)
{
    int64_t minor_unit = ten_to(12 - model->setting.digits);
    return (int64_t)(((__int128)consumption * price + minor_unit / 2) / minor_unit);
}

/* The price of the cycle's consumption from `from` to `to`. */
static int64_t energy_amount(const struct model *model, struct terms terms, int64_t from,
                             int64_t to)
{
    if (terms.tariff == NONE)
        return line_amount(model, to - from, terms.phones_price);
    const json_t *tariff = model->things[terms.tariff].step->body;
    const json_t *blocks = json_object_get(tariff, "blocks");
    if (blocks == NULL)
        return line_amount(model, to - from, number(tariff, "price_per_kwh"));
    int64_t amount = 0;
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        const json_t *block = json_array_get(blocks, i);
        int64_t end = has(block, "up_to") ? CLAMP(number(block, "up_to") * THOUSAND, from, to) : to;
        amount += line_amount(model, end - from, number(block, "price_per_kwh"));
        from = end;
    }
    return amount;
}

/* A month's last cycle takes its odd days. */
static int64_t cycle_at(const struct model *model, int64_t moment)
{
    time_t local = moment + model->setting.utc_offset;
    struct tm day;
    gmtime_r(&local, &day);
    int part = (MIN(day.tm_mday, 30) - 1) / model->setting.cycle_days;
    return (day.tm_year * 12 + day.tm_mon) * 3 + part;
}

static bool is_live_in_line(const struct model *model, int invoice, int meter)
{
    const struct thing *things = model->things;
    return !things[invoice].ended && things[things[invoice].meter].first == things[meter].first;
}

int64_t previous_reading_of(const struct model *model, int meter)
{
    int64_t reading = number(model->things[meter].step->body, "initial_reading");
    EACH (id, model, INVOICE)
        if (!model->things[id].ended && model->things[id].meter == meter)
            reading = model->things[id].reading;
    return reading;
}

static int64_t billed_of(const struct model *model, int meter)
{
    int64_t billed = 0;
    EACH (id, model, INVOICE)
        if (!model->things[id].ended && model->things[id].meter == meter)
            billed += model->things[id].measured;
    return billed;
}

/* What the meters before this one measured and no live invoice has billed. */
static int64_t unbilled_before(const struct model *model, int meter)
{
    int64_t unbilled = 0;
    EACH (id, model, METER)
        if (id < meter && model->things[id].first == model->things[meter].first)
            unbilled += model->things[id].measured_in_all - billed_of(model, id);
    EACH (id, model, INVOICE)
        if (is_live_in_line(model, id, meter))
            unbilled -= model->things[id].inherited;
    return unbilled;
}

static void check_digits(struct model *model, int64_t digits, int64_t reading)
{
    object_if(model, digits > 0 && reading >= ten_to(digits) * THOUSAND, 422,
              "READING_EXCEEDS_DIGITS");
}

static int64_t measure(struct model *model, int meter, int64_t reading, bool rollover)
{
    int64_t digits = model->things[meter].digits;
    int64_t advance = reading - previous_reading_of(model, meter);
    check_digits(model, digits, reading);
    if (advance < 0 && !object_if(model, !rollover || digits == 0, 422, "READING_BELOW_PREVIOUS"))
        advance += ten_to(digits) * THOUSAND;
    return MAX(advance, 0) * model->things[meter].multiplier;
}

static void check_not_archived(struct model *model, int subscriber)
{
    object_if(model, model->things[subscriber].ended, 409, "SUBSCRIBER_ARCHIVED");
}

static void check_new_meter(struct model *model, const json_t *body, int subscriber, int replaced)
{
    check_not_archived(model, subscriber);
    check_digits(model, number(body, "digits"), number(body, "initial_reading"));
    object_if(model, is_taken(model, METER, name_in(body, "serial"), replaced), 409,
              "METER_SERIAL_DUPLICATE");
}

static void install(struct model *model, const json_t *body, struct thing after)
{
    const struct thing *meter =
        make(model, (struct thing){METER, .name = name_in(body, "serial"), .first = after.first,
                                   .subscriber = after.subscriber, .digits = number(body, "digits"),
                                   .multiplier = number_or(body, "multiplier", after.multiplier)});
    figure(model, "id", model->step->key);
    figure(model, "reading", number(body, "initial_reading"));
    figure(model, "multiplier", meter->multiplier);
    figure(model, "unbilled_consumption", unbilled_before(model, model->step->key));
}

void rule_add_meter(struct model *model, const json_t *body)
{
    int subscriber = id_in(body, "subscriber_id");
    if (find(model, subscriber, SUBSCRIBER) == NULL)
        return;
    check_new_meter(model, body, subscriber, NONE);
    if (!is_refused(model))
        install(model, body,
                (struct thing){
                    .first = model->step->key, .subscriber = subscriber, .multiplier = THOUSAND});
}

static struct thing *find_in_service(struct model *model, int id)
{
    struct thing *meter = find(model, id, METER);
    if (meter != NULL)
        object_if(model, meter->ended, 409, "METER_REMOVED");
    return meter;
}

void rule_replace_meter(struct model *model, const json_t *body)
{
    int id = model->step->target;
    struct thing *old = find_in_service(model, id);
    if (old == NULL)
        return;
    int64_t tail = measure(model, id, number(body, "final_reading"), has(body, "rollover"));
    check_new_meter(model, body, old->subscriber, id);
    if (is_refused(model))
        return;
    old->ended = true;
    old->replaced_by = model->step->key;
    old->measured_in_all = billed_of(model, id) + tail;
    install(model, body, *old);
}

void rule_remove_meter(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    struct thing *meter = find_in_service(model, model->step->target);
    if (is_refused(model) || object_if(model, unbilled_before(model, model->step->target) > 0, 409,
                                       "METER_HAS_UNBILLED"))
        return;
    meter->ended = true;
    json_object_set_new(model->verdict.figures, "in_service", json_false());
}

/* Completes a draft that has its meter, reading, rollover, cycle and terms. */
static void price(struct model *model, struct thing *draft)
{
    int64_t used = 0;
    draft->fee = draft->terms.fee;
    EACH (id, model, INVOICE) {
        const struct thing *earlier = &model->things[id];
        if (is_live_in_line(model, id, draft->meter) && earlier->cycle == draft->cycle) {
            used += earlier->measured + earlier->inherited;
            draft->fee = earlier->fee > 0 ? 0 : draft->fee;
        }
    }
    draft->measured = measure(model, draft->meter, draft->reading, draft->rollover);
    draft->inherited = unbilled_before(model, draft->meter);
    draft->amount = draft->fee + energy_amount(model, draft->terms, used,
                                               used + draft->measured + draft->inherited);
}

static void post_invoice(struct model *model, struct thing draft)
{
    int64_t arrears = balance_of(model, draft.subscriber);
    figure(model, "number", ++model->invoice_count);
    figure(model, "previous_reading", previous_reading_of(model, draft.meter));
    figure(model, "consumption", draft.measured + draft.inherited);
    figure(model, "tariff_id", draft.terms.tariff);
    figure(model, "amount", draft.amount);
    figure(model, "arrears", arrears);
    figure(model, "total", MAX(0, draft.amount + arrears));
    make(model, draft);
    move(model, draft.subscriber, draft.amount, draft.occurred_at);
    describe_invoice(model, model->step->key, model->verdict.figures);
}

void rule_issue(struct model *model, const json_t *body)
{
    int id = id_in(body, "meter_id");
    const struct thing *meter = find_in_service(model, id);
    if (meter == NULL)
        return;
    check_not_archived(model, meter->subscriber);
    int64_t previous = previous_reading_of(model, id);
    object_if(model, number_or(body, "previous_reading", previous) != previous, 409,
              "READING_SUPERSEDED");
    int64_t read_at = claimed_time(model->step, "read_at");
    struct thing draft = {INVOICE,
                          .subscriber = meter->subscriber,
                          .first = model->step->key,
                          .occurred_at = read_at,
                          .meter = id,
                          .rollover = has(body, "rollover"),
                          .terms = terms_for(model, meter->subscriber, body),
                          .reading = number(body, "reading"),
                          .cycle = cycle_at(model, MAX(read_at, model->closed_until))};
    price(model, &draft);
    if (!is_refused(model))
        post_invoice(model, draft);
}

static struct thing *find_voidable(struct model *model)
{
    struct thing *invoice = find(model, model->step->target, INVOICE);
    if (invoice == NULL || object_if(model, invoice->ended, 409, "INVOICE_ALREADY_VOID"))
        return NULL;
    bool followed = false;
    EACH (id, model, INVOICE)
        followed |= id > model->step->target && is_live_in_line(model, id, invoice->meter);
    return object_if(model, followed, 409, "INVOICE_NOT_LATEST") ? NULL : invoice;
}

/* `more` is what an invoice that is not yet in the model takes out of the unbilled. */
static void guard_unbilled(struct model *model, int meter, int64_t more)
{
    while (model->things[meter].replaced_by != NONE)
        meter = model->things[meter].replaced_by;
    object_if(model, model->things[meter].ended && unbilled_before(model, meter) > more, 409,
              "CONSUMPTION_WOULD_BE_LOST");
}

void rule_void(struct model *model, const json_t *body G_GNUC_UNUSED)
{
    struct thing *invoice = find_voidable(model);
    if (invoice == NULL)
        return;
    guard_adjustments(model, invoice->subscriber, invoice->amount, invoice->first);
    invoice->ended = true;
    guard_unbilled(model, invoice->meter, 0);
    if (is_refused(model)) {
        invoice->ended = false;
        return;
    }
    move(model, invoice->subscriber, -invoice->amount, invoice->occurred_at);
    figure(model, "amount", invoice->amount);
}

void rule_correct(struct model *model, const json_t *body)
{
    struct thing *original = find_voidable(model);
    if (original == NULL)
        return;
    struct thing draft = *original;
    draft.reading = number(body, "reading");
    original->ended = true;
    draft.rollover = has(body, "rollover");
    price(model, &draft);
    const struct thing *meter = &model->things[draft.meter];
    object_if(model,
              meter->replaced_by != NONE &&
                  billed_of(model, draft.meter) + draft.measured > meter->measured_in_all,
              422, "READING_ABOVE_FINAL");
    guard_unbilled(model, draft.meter,
                   draft.inherited + (meter->replaced_by != NONE ? draft.measured : 0));
    guard_adjustments(model, draft.subscriber, original->amount - draft.amount, original->first);
    if (is_refused(model)) {
        original->ended = false;
        return;
    }
    move(model, draft.subscriber, -original->amount, original->occurred_at);
    post_invoice(model, draft);
    figure(model, "corrects", model->step->target);
}
