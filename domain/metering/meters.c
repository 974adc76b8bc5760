#include "metering/meters.h"

#include "base/text.h"
#include "metering/readings.h"
#include "metering/rules.h"

/* Some reads hold all of these at once. problems.def and docs/api.md tell the figures. */
enum {
    MOST_METERS_IN_SERVICE = 2000, /* on an account */
    MOST_RETIRED_METERS = 3000,    /* on an account: replaced or removed */
};

enum problem meter_consumption(const struct meter *meter, int64_t from, int64_t to, bool rollover,
                               int64_t *consumption)
{
    struct dial dial = {meter->digits, meter->multiplier};
    return reading_problem(dial_consumption(dial, from, to, rollover, consumption));
}

struct meter *meter_in_place(struct decision *decision, struct meter *meter)
{
    if (meter == NULL || !id_is_set(meter->replaced_by))
        return meter;
    struct chain successors = CHAIN(decision, meter, meter->replaced_by);
    for (const struct meter *next; (next = chain_next(&successors)) != NULL;)
        if (!id_is_set(next->replaced_by))
            return FIND(decision, meter, next->id);
    return NULL;
}

static enum problem answer_meter(struct decision *decision, const struct meter *meter)
{
    Sanad__MeterAnswer answer = SANAD__METER_ANSWER__INIT;
    answer.id = id_field(&meter->id);
    answer.subscriber_id = id_field(&meter->subscriber_id);
    answer.serial = (char *)meter->serial;
    answer.reading = meter->reading;
    TELL(&answer, digits, meter->digits);
    answer.multiplier = meter->multiplier;
    answer.unbilled_consumption = meter->unbilled;
    answer.in_service = meter->in_service;
    return give_answer(decision, &answer.base);
}

/* A replacement adds none in service, so an account that is over that limit can still have one. */
static enum problem count_new_meter(struct row_count *meters, const struct meter *meter)
{
    bool replaces = !id_equal(meter->first_meter_id, meter->id);
    if (++meters->in_use > MOST_METERS_IN_SERVICE && !replaces)
        return TOO_MANY_METERS;
    return meters->retired > MOST_RETIRED_METERS ? TOO_MANY_RETIRED_METERS : PROBLEM_NONE;
}

/* Completes a new meter and puts it in service. */
static enum problem install(struct decision *decision, struct meter *meter)
{
    const struct subscriber *subscriber = PEEK(decision, subscriber, meter->subscriber_id);
    meter->serial_digest = text_digest(NULL, meter->serial);
    bool serial_is_free = claim(decision, TABLE_serial_claim, meter->serial_digest);
    struct row_count *meters = count_of(decision, TABLE_meter_count, meter->subscriber_id);
    if (subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;
    if (subscriber->archived)
        return SUBSCRIBER_ARCHIVED;
    if (!serial_is_free)
        return METER_SERIAL_DUPLICATE;
    if (meter->initial_reading >= dial_full_turn(meter->digits))
        return READING_EXCEEDS_DIGITS;
    enum problem problem = count_new_meter(meters, meter);
    if (problem != PROBLEM_NONE)
        return problem;

    meter->reading = meter->initial_reading;
    meter->in_service = true;
    meter->event = announce(decision, EVENT_METER_ADDED, meter->id, subscriber->id);
    return answer_meter(decision, meter);
}

static void take_out_of_service(struct decision *decision, struct meter *meter)
{
    struct row_count *meters = count_of(decision, TABLE_meter_count, meter->subscriber_id);
    meters->in_use--;
    meters->retired++;
    meter->in_service = false;
    release(decision, TABLE_serial_claim, meter->serial_digest);
    announce(decision, EVENT_METER_REMOVED, meter->id, meter->subscriber_id);
}

enum problem decide_add_meter(struct decision *decision)
{
    const Sanad__AddMeter *request = decision->command->add_meter;
    return install(decision,
                   ADD(decision, meter, .id = decision->key, .first_meter_id = decision->key,
                       .subscriber_id = id_of(request->subscriber_id), .serial = request->serial,
                       .initial_reading = request->initial_reading,
                       .digits = GIVEN(request, digits, NONE),
                       .multiplier = GIVEN(request, multiplier, power_of_ten(READING_SCALE))));
}

/* The new meter takes over the old one's unbilled consumption, cycle and invoices. It keeps the
 * multiplier too, unless told, since that belongs to the connection. */
enum problem decide_replace_meter(struct decision *decision)
{
    const Sanad__ReplaceMeter *request = decision->command->replace_meter;
    struct meter *old = FIND(decision, meter, id_of(request->id));
    if (old == NULL)
        return METER_NOT_FOUND;
    if (!old->in_service)
        return METER_REMOVED;
    int64_t last_stretch = 0;
    TELL(&decision->refusal, previous_reading, old->reading);
    enum problem problem = meter_consumption(old, old->reading, request->final_reading,
                                             request->rollover, &last_stretch);
    if (problem != PROBLEM_NONE)
        return problem;
    if (old->unbilled + last_stretch >= CONSUMPTION_LIMIT)
        return AMOUNT_OVERFLOW;

    struct meter *meter =
        ADD(decision, meter, .id = decision->key, .first_meter_id = old->first_meter_id,
            .subscriber_id = old->subscriber_id, .serial = request->serial,
            .initial_reading = request->initial_reading, .digits = GIVEN(request, digits, NONE),
            .multiplier = GIVEN(request, multiplier, old->multiplier),
            .unbilled = old->unbilled + last_stretch, .last_invoice_id = old->last_invoice_id,
            .tally = old->tally);
    old->replaced_by = meter->id;
    old->final_reading = request->final_reading;
    old->unbilled = 0;
    old->uncovered = last_stretch;
    old->last_invoice_id = NO_ID;
    old->tally = (struct cycle_tally){0};
    take_out_of_service(decision, old);
    return install(decision, meter);
}

enum problem decide_remove_meter(struct decision *decision)
{
    struct meter *meter = FIND(decision, meter, id_of(decision->command->remove_meter->id));
    if (meter == NULL)
        return METER_NOT_FOUND;
    if (!meter->in_service)
        return METER_REMOVED;
    if (meter->unbilled > 0)
        return METER_HAS_UNBILLED;
    take_out_of_service(decision, meter);
    return answer_meter(decision, meter);
}
