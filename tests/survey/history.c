/* Collectors go round in 25 days, and read and collect at each door. Most subscribers pay in full,
 * some in part, and a few hardly ever. Debtors are then reminded. Every month but the last is
 * closed. */
#include "history.h"

#include "base/times.h"
#include "clerk.h"
#include "people.h"
#include "support/seed.h"
#include "support/story.h"

#define HOUR (3600 * SECOND)
#define DAY (24 * HOUR)

enum {
    ROUND_DAYS = 25,
    DOORS_A_BATCH = 1000,
    MONTHS_A_TARIFF = 6,
    MINOR_UNITS = 100
};

struct collector {
    struct sender sender;
    int voucher;
};

struct door {
    struct id subscriber_id, meter_id;
    struct collector *collector;
    int usual_kwh;
    double pays, pays_in_full; /* the chances, each month */
};

struct history {
    struct clerk *clerk;
    GRand *dice;
    struct sender manager;
    struct collector *collectors;
    struct door *doors;
    int collector_count, door_count;
    struct id tariff_id;
    int64_t now;
    int transfers;
};

static int64_t start_of_month(int month)
{
    GTimeZone *zone = time_zone("Asia/Aden");
    struct day today = day_of(g_get_real_time(), zone);
    g_autoptr(GDateTime) end = g_date_time_new(zone, today.year, today.month, 1, 0, 0, 0);
    g_autoptr(GDateTime) start = g_date_time_add_months(end, month - MONTHS);
    return g_date_time_to_unix(start) * SECOND;
}

#define SEND(history, who, command, ...)                                                 \
    clerk_apply((history)->clerk, (struct order){.kind = SANAD__COMMAND__BODY_##command, \
                                                 .from = (who),                          \
                                                 .arrived_at = (history)->now++,         \
                                                 __VA_ARGS__})
#define ROW(history, row, id) ((const struct row *)clerk_peek((history)->clerk, TABLE_##row, id))

static void want_sender(struct history *history, struct sender sender)
{
    clerk_want(history->clerk, TABLE_member, sender.member_id);
    clerk_want(history->clerk, TABLE_device, sender.device_id);
}

static void open_office(struct history *history, int64_t now)
{
    history->now = now;
    want_sender(history, history->manager);
    for (int i = 0; i < history->collector_count; i++)
        want_sender(history, history->collectors[i].sender);
    clerk_want(history->clerk, TABLE_tariff, history->tariff_id);
    clerk_load(history->clerk);
}

static void connect_door(struct history *history, int place)
{
    GRand *dice = history->dice;
    struct person person = make_person(dice, place);
    struct door *door = &history->doors[place];
    door->collector = &history->collectors[g_rand_int_range(dice, 0, history->collector_count)];
    door->usual_kwh = person.usual_kwh;
    door->pays = chance(dice, 0.05) ? 0.2 : 0.97;
    door->pays_in_full = chance(dice, 0.3) ? 0.4 : 0.95;
    door->subscriber_id =
        SEND(history, history->manager, ADD_SUBSCRIBER,
             .body = json_pack("{ss ss* ss si}", "name", person.name, "phone",
                               *person.phone != '\0' ? person.phone : NULL, "account_number",
                               person.account_number, "opening_balance", person.opening_balance));
    door->meter_id =
        SEND(history, history->manager, ADD_METER,
             .body = json_pack("{ss ss si}", "subscriber_id", id_text(door->subscriber_id).text,
                               "serial", person.serial, "initial_reading", person.reading));
}

static void set_prices(struct history *history, int month)
{
    history->tariff_id = SEND(history, history->manager, SAVE_TARIFF,
                              .body = json_pack("{s[{si si} {si}] si}", "blocks", "up_to", 60,
                                                "price_per_kwh", 220 + 2 * month, "price_per_kwh",
                                                260 + 3 * month, "fixed_fee", 500));
}

static int reading_at(struct history *history, const struct door *door)
{
    return (int)(ROW(history, meter, door->meter_id)->reading / 1000);
}

static void replace_meter(struct history *history, struct door *door)
{
    door->meter_id =
        SEND(history, door->collector->sender, REPLACE_METER, .target = door->meter_id,
             .body = json_pack("{si so si}", "final_reading",
                               reading_at(history, door) + door->usual_kwh / 3, "serial",
                               json_sprintf("R%.13s", id_text(door->meter_id).text),
                               "initial_reading", 0));
}

static void bill(struct history *history, struct door *door)
{
    if (chance(history->dice, 0.002))
        replace_meter(history, door);
    int reading = reading_at(history, door) +
                  (int)(door->usual_kwh * g_rand_double_range(history->dice, 0.5, 1.5));
    int typo = chance(history->dice, 0.005) ? 100 : 0;
    struct id invoice = SEND(history, door->collector->sender, ISSUE_INVOICE,
                             .body = json_pack("{ss si}", "meter_id", id_text(door->meter_id).text,
                                               "reading", reading + typo));
    if (typo != 0)
        SEND(history, history->manager, CORRECT_INVOICE, .target = invoice,
             .body = json_pack("{si ss}", "reading", reading, "reason", "Misread"));
}

static json_t *payment_of(struct history *history, const struct door *door, json_int_t amount)
{
    GRand *dice = history->dice;
    struct id_text subscriber = id_text(door->subscriber_id);
    if (chance(dice, 0.2))
        return json_pack("{ss sI ss ss so}", "subscriber_id", subscriber.text, "amount", amount,
                         "method", "transfer", "provider",
                         chance(dice, 0.7) ? MAIN_BANK : "Tadhamon", "provider_reference",
                         json_sprintf("FT%09d", ++history->transfers));
    door->collector->voucher += chance(dice, 0.001) ? 2 : 1;
    return json_pack("{ss sI ss si}", "subscriber_id", subscriber.text, "amount", amount, "method",
                     "cash", "voucher_number", door->collector->voucher);
}

/* A voucher for more than is owed, which the office nearly always deals with. */
static void slip(struct history *history, const struct door *door, json_int_t debt)
{
    struct id key = SEND(history, door->collector->sender, TAKE_PAYMENT, .may_be_refused = true,
                         .body = payment_of(history, door, debt + 100));
    if (chance(history->dice, 0.98))
        SEND(history, history->manager, RESOLVE, .target = key,
             .body =
                 json_pack("{ss ss}", "decision", chance(history->dice, 0.5) ? "post" : "dismiss",
                           "reason", "Checked with the collector"));
}

static void collect(struct history *history, const struct door *door)
{
    GRand *dice = history->dice;
    json_int_t debt = ROW(history, subscriber, door->subscriber_id)->balance / MINOR_UNITS;
    if (debt < 10 || !chance(dice, door->pays))
        return;
    if (chance(dice, 0.01)) {
        slip(history, door, debt);
    } else if (chance(dice, 0.01)) {
        SEND(history, history->manager, ADJUST,
             .body = json_pack("{ss ss sI ss}", "subscriber_id", id_text(door->subscriber_id).text,
                               "kind", chance(dice, 0.5) ? "discount" : "fee", "amount", debt / 10,
                               "reason", "Agreed at the office"));
    } else {
        int tenths = chance(dice, door->pays_in_full) ? 10 : g_rand_int_range(dice, 3, 10);
        struct id payment = SEND(history, door->collector->sender, TAKE_PAYMENT,
                                 .body = payment_of(history, door, debt * tenths / 10));
        if (chance(dice, 0.003))
            SEND(history, history->manager, REVERSE_PAYMENT, .target = payment,
                 .body = json_pack("{ss}", "reason", "The wrong account"));
    }
}

static void hand_over(struct history *history, const struct collector *collector)
{
    struct id member_id = collector->sender.member_id;
    json_int_t cash = ROW(history, member, member_id)->cash / MINOR_UNITS;
    if (cash > 0 && chance(history->dice, 0.5))
        SEND(history, history->manager, HAND_OVER,
             .body = json_pack("{ss sI}", "member_id", id_text(member_id).text, "amount", cash));
}

static void go_round(struct history *history, int month, int day)
{
    int first = history->door_count * day / ROUND_DAYS;
    int end = history->door_count * (day + 1) / ROUND_DAYS;
    if (first == end)
        return;
    for (int i = first; i < end; i++) {
        clerk_want(history->clerk, TABLE_subscriber, history->doors[i].subscriber_id);
        clerk_want(history->clerk, TABLE_meter, history->doors[i].meter_id);
    }
    open_office(history, start_of_month(month) + day * DAY + 8 * HOUR);
    for (int i = first; i < end; i++) {
        bill(history, &history->doors[i]);
        collect(history, &history->doors[i]);
        history->now += 8 * HOUR / (end - first);
    }
    for (int i = 0; i < history->collector_count; i++)
        hand_over(history, &history->collectors[i]);
    clerk_save(history->clerk);
}

static void begin_month(struct history *history, int month)
{
    open_office(history, start_of_month(month) + HOUR);
    if (month % MONTHS_A_TARIFF == 0)
        set_prices(history, month);
    if (month > 0)
        SEND(history, history->manager, CLOSE_PERIOD,
             .body = json_pack("{ss}", "until", time_text(start_of_month(month)).text));
    clerk_save(history->clerk);
}

static void connect_doors(struct history *history)
{
    for (int first = 0; first < history->door_count; first += DOORS_A_BATCH) {
        open_office(history, start_of_month(0));
        for (int i = first; i < MIN(first + DOORS_A_BATCH, history->door_count); i++)
            connect_door(history, i);
        clerk_save(history->clerk);
    }
}

static void remind_debtors(struct history *history, int month)
{
    open_office(history, start_of_month(month) + ROUND_DAYS * DAY);
    SEND(history, history->manager, SEND_REMINDERS, .body = json_object());
    clerk_save(history->clerk);
}

void write_history(const struct staff *staff, int subscribers)
{
    GRand *dice = keep(g_rand_new_with_seed(test_seed() + (uint32_t)subscribers),
                       (GDestroyNotify)g_rand_free);
    int collectors = staff->collector_count;
    struct history history = {.dice = dice,
                              .manager = staff->manager,
                              .collectors = keep_new(struct collector, (size_t)collectors),
                              .doors = keep_new(struct door, (size_t)subscribers),
                              .collector_count = collectors,
                              .door_count = subscribers};
    for (int i = 0; i < collectors; i++)
        history.collectors[i].sender = staff->collectors[i];
    history.clerk = clerk_new(staff, dice);
    connect_doors(&history);
    for (int month = 0; month < MONTHS; month++) {
        begin_month(&history, month);
        for (int day = 0; day < ROUND_DAYS; day++)
            go_round(&history, month, day);
        remind_debtors(&history, month);
    }
}
