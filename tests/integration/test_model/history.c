/* Commands are drawn with an eye on the model, so that most are sensible and the rest just miss. */
#include "history.h"

#include "support/story.h"

enum {
    LEAST_STEPS = 500,
    FOUNDERS_DEVICE = 2, /* never revoked, and its member stays a manager */
};

#define JANUARY_2025 INT64_C(1735689600)

static int64_t between(struct history *history, int64_t least, int64_t most)
{
    return least + g_rand_int_range(history->random, 0, (int32_t)(most - least + 1));
}

static bool chance(struct history *history, int percent)
{
    return between(history, 1, 100) <= percent;
}

static const struct thing *thing_at(const struct history *history, int id)
{
    return &history->model.things[id];
}

/* It may have made something of another kind, or nothing. */
static int any_key(struct history *history)
{
    return (int)between(history, FOUNDERS_DEVICE + 1, history->last - 1);
}

/* Usually a recent one that has not ended, and now and then a wrong id. */
static int some(struct history *history, enum kind kind)
{
    bool live = chance(history, 85);
    int chosen = any_key(history);
    bool first = true;
    if (chance(history, 4))
        return chosen;
    EACH (id, &history->model, kind)
        if (id > FOUNDERS_DEVICE && !(live && thing_at(history, id)->ended) &&
            (first || chance(history, 35))) {
            chosen = id;
            first = false;
        }
    return chosen;
}

static int some_refused_payment(struct history *history)
{
    int key = some(history, REFUSAL);
    for (int tries = 0; tries < 10 && thing_at(history, key)->kind == REFUSAL &&
                        !has(thing_at(history, key)->step->body, "method");
         tries++)
        key = some(history, REFUSAL);
    return key;
}

static int64_t some_name(struct history *history, int64_t names)
{
    return between(history, SPELLINGS, (names + 1) * SPELLINGS - 1);
}

/* Often exactly the cap, or one beyond it. */
static int64_t some_amount(struct history *history, int64_t cap)
{
    if (cap <= 0 || chance(history, 10))
        return between(history, 1, 50000);
    if (chance(history, 35))
        return cap + between(history, 0, 1);
    int64_t part = cap * between(history, 1, 99) / 100;
    return MAX(part, 1);
}

/* Half of them are round enough to end in half a minor unit. */
static int64_t some_price(struct history *history)
{
    return chance(history, 50) ? between(history, 0, 400) * 5000 : between(history, 1, 9 * MILLION);
}

/* Often a midnight of the station, or the second before it. */
static int64_t some_time(struct history *history, const struct step *step, int days_back,
                         int days_ahead)
{
    int64_t moment = step->arrival + between(history, -days_back * DAY, days_ahead * DAY);
    if (chance(history, 50))
        return moment;
    return moment - (moment + history->model.setting.utc_offset) % DAY - between(history, 0, 1);
}

static void maybe_dated(struct history *history, struct step *step, const char *field)
{
    const int64_t odd_clocks[] = {0, 946684799, 946684800, step->arrival + 1, 4102444800};
    if (chance(history, 10))
        put(step->body, field, odd_clocks[between(history, 0, G_N_ELEMENTS(odd_clocks) - 1)]);
    else if (chance(history, 50))
        put(step->body, field, some_time(history, step, 20, 0));
}

static void maybe_flag(struct history *history, struct step *step, const char *field, int percent)
{
    if (chance(history, percent))
        json_object_set_new(step->body, field, json_true());
}

static void aim(struct history *history, struct step *step, enum kind kind)
{
    step->target = some(history, kind);
    put_word(step->body, "reason", "a mistake");
}

static void draw_tariff_end(struct history *history, struct step *step)
{
    step->target = some(history, TARIFF);
    if (chance(history, 50))
        put(step->body, "effective_until", some_time(history, step, 4, 6));
}

static void draw_tariff(struct history *history, struct step *step)
{
    if (chance(history, 50)) {
        put(step->body, "price_per_kwh", some_price(history));
    } else {
        json_t *blocks = json_array();
        for (int64_t left = between(history, 1, 3), up_to = 0; left >= 0; left--) {
            json_t *block = json_pack("{sI}", "price_per_kwh", (json_int_t)some_price(history));
            up_to += between(history, 1, 120) * 500;
            if (left > 0)
                put(block, "up_to", up_to);
            json_array_append_new(blocks, block);
        }
        json_object_set_new(step->body, "blocks", blocks);
    }
    if (chance(history, 60))
        put(step->body, "fixed_fee", between(history, 0, 4) * 250);
    if (chance(history, 50))
        put(step->body, "subscriber_id", some(history, SUBSCRIBER));
    if (chance(history, 50))
        put(step->body, "effective_from", some_time(history, step, 4, 3));
    int64_t until = some_time(history, step, 2, 12);
    if (chance(history, 40) && until > number(step->body, "effective_from"))
        put(step->body, "effective_until", until);
}

static void draw_subscriber(struct history *history, struct step *step)
{
    put_word(step->body, "name", "Ali");
    if (chance(history, 50))
        put_word(step->body, "phone", "771234567");
    if (chance(history, 60))
        put(step->body, "account_number", some_name(history, 6));
    if (chance(history, 50))
        put(step->body, "opening_balance", between(history, -2, 5) * 1000);
    maybe_dated(history, step, "occurred_at");
}

static void draw_subscriber_edit(struct history *history, struct step *step)
{
    step->target = some(history, SUBSCRIBER);
    put_word(step->body, "name", "Huda");
    if (chance(history, 70))
        put(step->body, "account_number", chance(history, 20) ? NONE : some_name(history, 6));
}

static void draw_archiving(struct history *history, struct step *step)
{
    aim(history, step, SUBSCRIBER);
}

static void draw_restoring(struct history *history, struct step *step)
{
    aim(history, step, SUBSCRIBER);
    EACH (id, &history->model, SUBSCRIBER)
        if (thing_at(history, id)->ended)
            step->target = id;
}

static void draw_dial(struct history *history, struct step *step)
{
    put(step->body, "serial", some_name(history, 30));
    put(step->body, "initial_reading", between(history, 0, 110) * THOUSAND);
    if (chance(history, 60))
        put(step->body, "digits", between(history, 2, 3));
    if (chance(history, 30))
        put(step->body, "multiplier", between(history, 1, 40) * 125);
}

static void draw_reading(struct history *history, struct step *step, const char *field, int meter)
{
    if (thing_at(history, meter)->kind != METER) {
        put(step->body, field, THOUSAND);
        return;
    }
    int64_t previous = previous_reading_of(&history->model, meter);
    int64_t digits = thing_at(history, meter)->digits;
    int64_t reading = previous + (chance(history, 70) ? between(history, -3, 60) * THOUSAND
                                                      : between(history, -1, 60 * THOUSAND));
    if (digits > 0 && chance(history, 90))
        reading %= ten_to(digits) * THOUSAND;
    put(step->body, field, MAX(reading, 0));
    maybe_flag(history, step, "rollover", reading < previous ? 75 : 5);
}

static void draw_meter(struct history *history, struct step *step)
{
    put(step->body, "subscriber_id", some(history, SUBSCRIBER));
    draw_dial(history, step);
}

static void draw_replacement(struct history *history, struct step *step)
{
    step->target = some(history, METER);
    draw_reading(history, step, "final_reading", step->target);
    draw_dial(history, step);
}

static void draw_removal(struct history *history, struct step *step)
{
    aim(history, step, METER);
}

static void draw_invoice(struct history *history, struct step *step)
{
    int meter = some(history, METER);
    put(step->body, "meter_id", meter);
    draw_reading(history, step, "reading", meter);
    maybe_dated(history, step, "read_at");
    if (thing_at(history, meter)->kind == METER && chance(history, 30))
        put(step->body, "previous_reading",
            previous_reading_of(&history->model, meter) + chance(history, 20));
    if (chance(history, 60))
        put(step->body, "price_per_kwh", some_price(history));
}

static void draw_void(struct history *history, struct step *step)
{
    aim(history, step, INVOICE);
}

static void draw_correction(struct history *history, struct step *step)
{
    aim(history, step, INVOICE);
    int64_t reading = thing_at(history, step->target)->reading + between(history, -60, 40) * 500;
    put(step->body, "reading", MAX(reading, 0));
    maybe_flag(history, step, "rollover", 10);
}

static void draw_adjustment(struct history *history, struct step *step)
{
    static const char *const kinds[] = {"discount", "write_off", "fee"};
    int subscriber = some(history, SUBSCRIBER);
    put(step->body, "subscriber_id", subscriber);
    put_word(step->body, "kind", kinds[between(history, 0, 2)]);
    put(step->body, "amount", some_amount(history, balance_of(&history->model, subscriber)));
    put_word(step->body, "reason", "agreed");
    maybe_dated(history, step, "occurred_at");
}

static void draw_adjustment_reversal(struct history *history, struct step *step)
{
    aim(history, step, ADJUSTMENT);
    maybe_dated(history, step, "occurred_at");
}

static void draw_replaces(struct history *history, struct step *step)
{
    int key = some_refused_payment(history);
    const struct step *refused = thing_at(history, key)->step;
    put(step->body, "replaces", key);
    if (refused != NULL && refused->member != NONE && chance(history, 90)) {
        step->member = refused->member;
        step->device = refused->device;
    }
}

static void draw_payment(struct history *history, struct step *step)
{
    int invoice = chance(history, 50) ? some(history, INVOICE) : NONE;
    bool real = thing_at(history, invoice)->kind == INVOICE && chance(history, 95);
    int subscriber = real ? thing_at(history, invoice)->subscriber : some(history, SUBSCRIBER);
    put(step->body, "subscriber_id", subscriber);
    if (invoice != NONE)
        put(step->body, "invoice_id", invoice);
    put(step->body, "amount",
        some_amount(history, real ? remaining_on(&history->model, invoice)
                                  : balance_of(&history->model, subscriber)));
    bool cash = chance(history, 65);
    put_word(step->body, "method", cash ? "cash" : "transfer");
    if (!cash && chance(history, 90)) {
        put(step->body, "provider", some_name(history, 2));
        put(step->body, "provider_reference", some_name(history, 6));
    }
    if (cash && chance(history, 30))
        put(step->body, "voucher_number", step->key);
    if (chance(history, 25))
        draw_replaces(history, step);
    maybe_flag(history, step, "allow_credit", 15);
    maybe_dated(history, step, "received_at");
}

static void draw_payment_reversal(struct history *history, struct step *step)
{
    aim(history, step, PAYMENT);
    maybe_dated(history, step, "occurred_at");
}

static void draw_handover(struct history *history, struct step *step)
{
    int giver = chance(history, 10) ? step->member : some(history, MEMBER);
    put(step->body, "member_id", giver);
    put(step->body, "amount", some_amount(history, history->model.cash[giver]));
    maybe_dated(history, step, "occurred_at");
}

static void draw_handover_reversal(struct history *history, struct step *step)
{
    aim(history, step, HANDOVER);
    maybe_dated(history, step, "occurred_at");
}

static void draw_resolution(struct history *history, struct step *step)
{
    aim(history, step, REFUSAL);
    if (chance(history, 80))
        step->target = some_refused_payment(history);
    put_word(step->body, "decision", chance(history, 60) ? "post" : "dismiss");
    if (chance(history, 20))
        put(step->body, "subscriber_id", some(history, SUBSCRIBER));
    const struct step *refused = thing_at(history, step->target)->step;
    if (refused != NULL && has(refused->body, "provider") && chance(history, 40))
        put(step->body, "provider_reference", some_name(history, 12));
}

static void draw_close(struct history *history, struct step *step)
{
    bool again = history->model.closed_until != 0 && chance(history, 10);
    put(step->body, "until", again ? history->model.closed_until : some_time(history, step, 12, 2));
}

static void draw_member(struct history *history, struct step *step)
{
    put_word(step->body, "name", "Salem");
    put_word(step->body, "role", chance(history, 40) ? "manager" : "collector");
}

static void draw_member_edit(struct history *history, struct step *step)
{
    draw_member(history, step);
    step->target = chance(history, 25) ? step->member : some(history, MEMBER);
}

static void draw_device(struct history *history, struct step *step)
{
    put(step->body, "token", chance(history, 15) ? FOUNDERS_DEVICE : step->key);
    if (chance(history, 70))
        put(step->body, "member_id", some(history, MEMBER));
}

static void draw_device_change(struct history *history, struct step *step)
{
    aim(history, step, DEVICE);
}

static const struct move {
    const char *operation;
    int weight;
    bool for_collectors;
    void (*draw)(struct history *history, struct step *step);
    rule *apply;
} moves[] = {
    {"member.add", 2, false, draw_member, rule_add_member},
    {"device.enrol", 4, true, draw_device, rule_enrol_device},
    {"device.approve", 4, false, draw_device_change, rule_approve_device},
    {"device.revoke", 2, true, draw_device_change, rule_revoke_device},
    {"member.edit", 2, false, draw_member_edit, rule_edit_member},
    {"subscriber.add", 3, true, draw_subscriber, rule_add_subscriber},
    {"subscriber.edit", 2, false, draw_subscriber_edit, rule_edit_subscriber},
    {"subscriber.archive", 2, false, draw_archiving, rule_archive},
    {"subscriber.restore", 3, false, draw_restoring, rule_restore},
    {"tariff.save", 6, false, draw_tariff, rule_save_tariff},
    {"tariff.end", 2, false, draw_tariff_end, rule_end_tariff},
    {"meter.add", 7, true, draw_meter, rule_add_meter},
    {"meter.replace", 8, true, draw_replacement, rule_replace_meter},
    {"meter.remove", 2, false, draw_removal, rule_remove_meter},
    {"invoice.issue", 40, true, draw_invoice, rule_issue},
    {"invoice.void", 12, false, draw_void, rule_void},
    {"invoice.correct", 12, false, draw_correction, rule_correct},
    {"adjustment.post", 12, false, draw_adjustment, rule_adjust},
    {"adjustment.reverse", 6, false, draw_adjustment_reversal, rule_reverse_adjustment},
    {"payment.take", 36, true, draw_payment, rule_pay},
    {"payment.reverse", 7, false, draw_payment_reversal, rule_reverse_payment},
    {"handover.record", 3, false, draw_handover, rule_hand_over},
    {"handover.reverse", 2, false, draw_handover_reversal, rule_reverse_handover},
    {"review.resolve", 10, false, draw_resolution, rule_resolve},
    {"period.close", 3, false, draw_close, rule_close},
};

const char *modelled_operation(size_t index)
{
    return index < G_N_ELEMENTS(moves) ? moves[index].operation : NULL;
}

static const struct move *move_named(const char *operation)
{
    const struct move *named = moves;
    while (!g_str_equal(named->operation, operation))
        named++;
    return named;
}

static const struct move *some_move(struct history *history)
{
    const struct move *chosen = moves;
    int64_t total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
        total += moves[i].weight;
        if (between(history, 1, total) <= moves[i].weight)
            chosen = &moves[i];
    }
    return chosen;
}

static struct step *next_step(struct history *history, const char *operation)
{
    int key = ++history->last;
    int64_t arrival = history->steps[key - 1].arrival + between(history, 1, 8 * HOUR);
    history->steps[key] = (struct step){operation, key, .body = new_fields(), .arrival = arrival};
    return &history->steps[key];
}

static void judge(struct history *history, const struct step *step)
{
    const struct move *made = move_named(step->operation);
    history->verdicts[history->last] =
        model_judge(&history->model, step, made->apply, made->for_collectors);
}

static void found_member(struct history *history, const char *role)
{
    struct step *member = next_step(history, "member.add");
    put_word(member->body, "name", "Founder");
    put_word(member->body, "role", role);
    judge(history, member);
    struct step *device = next_step(history, "device.enrol");
    put(device->body, "member_id", member->key);
    put(device->body, "token", device->key);
    judge(history, device);
    struct step *approval = next_step(history, "device.approve");
    approval->target = device->key;
    judge(history, approval);
}

/* The ingress lets no command of a pending device through. */
static void choose_sender(struct history *history, struct step *step, bool for_collectors)
{
    step->device = FOUNDERS_DEVICE;
    if (chance(history, for_collectors ? 70 : 15))
        EACH (id, &history->model, DEVICE)
            if (thing_at(history, id)->approved &&
                chance(history, thing_at(history, id)->ended ? 10 : 60))
                step->device = id;
    step->member = thing_at(history, step->device)->member;
}

/* Sends an earlier request again, now and then from someone else. */
static void resend(struct history *history, struct step *step)
{
    int64_t arrival = step->arrival;
    int64_t back = between(history, 1, chance(history, 50) ? 3 : history->last - 1);
    *step = history->steps[history->last - back];
    step->arrival = arrival;
    if (chance(history, 15))
        choose_sender(history, step, true);
}

static void draw_step(struct history *history, const struct move *chosen)
{
    struct step *step = next_step(history, chosen->operation);
    if (chance(history, 10)) {
        resend(history, step);
    } else {
        choose_sender(history, step, chosen->for_collectors);
        chosen->draw(history, step);
        if (chance(history, 3))
            step->key = history->steps[any_key(history)].key;
    }
    judge(history, step);
}

static bool went_both_ways(const struct history *history, const struct move *move)
{
    bool applied = false;
    bool refused = false;
    for (int key = 1; key <= history->last; key++) {
        const struct thing *made = thing_at(history, key);
        if (made->kind != UNUSED && g_str_equal(made->step->operation, move->operation))
            *(made->kind == REFUSAL ? &refused : &applied) = true;
    }
    return applied && refused;
}

static struct setting setting_for(uint32_t seed)
{
    static const struct setting settings[] = {
        {"YER", 2, "Asia/Aden", 3 * HOUR, "month", 30},
        {"KWD", 3, "America/Bogota", -5 * HOUR, "15-days", 15},
        {"JPY", 0, "Asia/Kolkata", 11 * HOUR / 2, "10-days", 10},
    };
    return settings[seed % G_N_ELEMENTS(settings)];
}

const struct history *history_from(uint32_t seed)
{
    struct history *history = keep_new(struct history, 1);
    history->seed = seed;
    history->random = keep(g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free);
    history->model.setting = setting_for(seed);
    history->steps[0].arrival = JANUARY_2025;
    found_member(history, "manager");
    found_member(history, "collector");

    for (int i = 0; i < 4; i++) { /* or the early commands would find nothing to work on */
        draw_step(history, move_named("subscriber.add"));
        draw_step(history, move_named("meter.add"));
    }
    while (history->last < LEAST_STEPS)
        draw_step(history, some_move(history));
    for (size_t i = 0; i < G_N_ELEMENTS(moves); i++)
        while (!went_both_ways(history, &moves[i]) && history->last < MOST_STEPS - 1)
            draw_step(history, chance(history, 80) ? &moves[i] : some_move(history));
    return history;
}
