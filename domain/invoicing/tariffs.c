#include "invoicing/tariffs.h"

#include "base/times.h"
#include "core/tariffs.h"
#include "invoicing/rules.h"

/* Some reads hold all of these at once. problems.def and docs/api.md tell the figures. */
enum {
    MOST_OWN_TARIFFS = 2000,
    MOST_STATION_TARIFFS = 10000,
};

int64_t station_day(const struct station *station, int64_t instant)
{
    GTimeZone *zone = time_zone(station->timezone);
    if (zone == NULL)
        g_error("this system has no time zone %s: install tzdata", station->timezone);
    struct day day = day_of(instant, zone);
    return day.year * 10000 + day.month * 100 + day.day;
}

const struct tariff *tariff_in_force(struct decision *decision, struct id newest_id, int64_t at)
{
    const struct tariff *best = NULL;
    struct tariff_choice choice = {at, NONE};
    struct chain tariffs = CHAIN(decision, tariff, newest_id);
    for (const struct tariff *tariff; (tariff = chain_next(&tariffs)) != NULL;) {
        struct tariff_dates dates = {tariff->effective_from, tariff->effective_until,
                                     station_day(decision->station, tariff->effective_from)};
        if (tariff_consider(&choice, dates))
            best = tariff;
        if (best != NULL && best->effective_from >= tariff->latest_from)
            break; /* nothing older starts later */
    }
    return best;
}

static bool blocks_climb(const Sanad__SaveTariff *tariff)
{
    int64_t floor = 0;
    for (size_t i = 0; i < tariff->n_blocks; i++) {
        const Sanad__Block *block = tariff->blocks[i];
        bool last = i + 1 == tariff->n_blocks;
        if (last ? block->has_up_to : block->up_to <= floor)
            return false;
        floor = block->up_to;
    }
    return true;
}

bool check_tariff(const Sanad__Command *command, struct complaint *complaint)
{
    const Sanad__SaveTariff *tariff = command->save_tariff;
    if (!exactly_one(tariff->has_price_per_kwh, "price_per_kwh", tariff->n_blocks > 0, "blocks",
                     complaint))
        return false;
    if (!blocks_climb(tariff))
        return complain(complaint, BLOCKS_INVALID, "blocks", NULL);
    if (tariff->has_effective_from && tariff->has_effective_until &&
        tariff->effective_until <= tariff->effective_from)
        return complain(complaint, FIELD_OUT_OF_ORDER, "effective_until", "effective_from");
    return true;
}

static void set_blocks(struct arena *arena, struct tariff *tariff, const Sanad__SaveTariff *request)
{
    size_t count = MAX(request->n_blocks, 1);
    int64_t *prices = ARENA_ARRAY(arena, int64_t, count);
    int64_t *limits = ARENA_ARRAY(arena, int64_t, count);
    prices[0] = request->price_per_kwh;
    for (size_t i = 0; i < request->n_blocks; i++) {
        prices[i] = request->blocks[i]->price_per_kwh;
        limits[i] = request->blocks[i]->up_to;
    }
    tariff->prices = (struct numbers){count, prices};
    tariff->limits = (struct numbers){count - 1, limits};
}

static enum problem answer_tariff(struct decision *decision, const struct tariff *tariff,
                                  const Sanad__SaveTariff *request)
{
    Sanad__TariffAnswer answer = SANAD__TARIFF_ANSWER__INIT;
    TELL_ID(&answer, subscriber_id, tariff->subscriber_id);
    if (tariff->prices.count == 1) {
        TELL(&answer, price_per_kwh, tariff->prices.at[0]);
    } else {
        answer.n_blocks = request->n_blocks;
        answer.blocks = request->blocks;
    }
    TELL(&answer, fixed_fee, tariff->fixed_fee);
    answer.effective_from = tariff->effective_from;
    TELL(&answer, effective_until, tariff->effective_until);
    return give_answer(decision, &answer.base);
}

static bool count_new_tariff(struct decision *decision, struct id subscriber_id)
{
    if (id_is_set(subscriber_id))
        return ++count_of(decision, TABLE_own_tariff_count, subscriber_id)->in_use <=
               MOST_OWN_TARIFFS;
    return ++count_of(decision, TABLE_station_tariff_count, decision->station->id)->in_use <=
           MOST_STATION_TARIFFS;
}

/* A new station price keeps the fee that it takes over from, or else today's. It is copied when
 * saved, so that the answer and the list show what will be charged. */
static int64_t fee_to_keep(struct decision *decision, int64_t from)
{
    struct id newest_id = decision->station->last_tariff_id;
    int64_t now = decision->arrived_at;
    const struct tariff *tariff = tariff_in_force(decision, newest_id, MAX(from, now));
    if (tariff == NULL)
        tariff = tariff_in_force(decision, newest_id, now);
    return tariff != NULL ? tariff->fixed_fee : NONE;
}

enum problem decide_save_tariff(struct decision *decision)
{
    const Sanad__SaveTariff *request = decision->command->save_tariff;
    struct id subscriber_id = id_of(request->subscriber_id);
    struct subscriber *subscriber = FIND(decision, subscriber, subscriber_id);
    bool has_room = count_new_tariff(decision, subscriber_id);
    if (request->has_subscriber_id && subscriber == NULL)
        return SUBSCRIBER_NOT_FOUND;
    int64_t from = GIVEN(request, effective_from, decision->arrived_at);
    if (request->has_effective_until && request->effective_until <= from)
        return TARIFF_ALREADY_ENDED;
    if (!has_room)
        return TOO_MANY_TARIFFS;

    struct id *newest_id =
        subscriber != NULL ? &subscriber->last_tariff_id : &decision->station->last_tariff_id;
    const struct tariff *previous = PEEK(decision, tariff, *newest_id);
    int64_t fee =
        GIVEN(request, fixed_fee, subscriber != NULL ? NONE : fee_to_keep(decision, from));
    struct tariff *tariff =
        ADD(decision, tariff, .id = decision->key, .subscriber_id = subscriber_id,
            .member_id = decision->member_id, .previous_id = *newest_id, .fixed_fee = fee,
            .effective_from = from, .effective_until = GIVEN(request, effective_until, NONE),
            .latest_from = previous == NULL ? from : MAX(from, previous->latest_from),
            .event = announce(decision, EVENT_TARIFF_SAVED, decision->key, subscriber_id));
    set_blocks(decision->arena, tariff, request);
    *newest_id = tariff->id;
    return answer_tariff(decision, tariff, request);
}

enum problem decide_end_tariff(struct decision *decision)
{
    const Sanad__EndTariff *request = decision->command->end_tariff;
    struct tariff *tariff = FIND(decision, tariff, id_of(request->id));
    if (tariff == NULL)
        return TARIFF_NOT_FOUND;
    int64_t until =
        MAX(GIVEN(request, effective_until, decision->arrived_at), tariff->effective_from);
    if (tariff->effective_until != NONE && tariff->effective_until <= until)
        return TARIFF_ENDS_SOONER;
    tariff->effective_until = until;
    announce(decision, EVENT_TARIFF_ENDED, tariff->id, tariff->subscriber_id);

    Sanad__TariffDatesAnswer answer = SANAD__TARIFF_DATES_ANSWER__INIT;
    answer.id = id_field(&tariff->id);
    answer.effective_from = tariff->effective_from;
    answer.effective_until = until;
    return give_answer(decision, &answer.base);
}
