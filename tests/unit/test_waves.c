#include "../support/seed.h"
#include "commands.h"
#include "ingress/commands/waves.h"

/* Subscriber #0N has meter #1N and payment #2N. Nobody is known to have meter #19. */
enum {
    SUBSCRIBERS = 4,
    FIRST_KEY = 0x40,
    MOST_ITEMS = 24,
};

#define READ(meter) .operation = "invoice.issue", .body = "{'meter_id':'" meter "','reading':1}"
#define PAY(subscriber, more)    \
    .operation = "payment.take", \
    .body = "{'subscriber_id':'" subscriber "','amount':1,'method':'cash'" more "}"
#define REFERENCE ",'provider':'Kuraimi','provider_reference':'7'"
#define REVERSE(payment) \
    .operation = "payment.reverse", .path_id = (payment), .body = "{'reason':'r'}"
#define TARIFF .operation = "tariff.save", .body = "{'price_per_kwh':1}"

/* An item without a key gets FIRST_KEY and its place. */
static void plan(struct arena *arena, const struct sketch *sketches, size_t count,
                 struct wave_item *items)
{
    struct owner owners[2 * SUBSCRIBERS];
    for (unsigned n = 0; n < SUBSCRIBERS; n++) {
        owners[n] = (struct owner){numbered(0x11 + n), numbered(1 + n)};
        owners[SUBSCRIBERS + n] = (struct owner){numbered(0x21 + n), numbered(1 + n)};
    }
    for (unsigned i = 0; i < count; i++) {
        struct sketch sketch = sketches[i];
        sketch.key = sketch.key != 0 ? sketch.key : FIRST_KEY + i;
        items[i].command = sketch.body == NULL ? NULL : command_from(arena, sketch);
    }
    waves_plan(items, count, owners, G_N_ELEMENTS(owners));
}

static void an_item_waits_only_for_what_it_could_affect(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *waves;
        struct sketch items[4];
    } cases[] = {
        /* One topic keeps its own order, and other subscribers need not wait. */
        {"111", {{TARIFF}, {READ("#11")}, {READ("#11")}}},
        {"11", {{READ("#11")}, {PAY("#02", "")}}},
        {"1212", {{READ("#11")}, {PAY("#01", "")}, {READ("#12")}, {PAY("#02", "")}}},
        {"1223", {{PAY("#01", "")}, {READ("#11")}, {READ("#11")}, {PAY("#01", "")}}},
        {"12", {{READ("#11")}, {REVERSE(0x21)}}},
        /* An item that will not be sent has no wave. */
        {"102", {{READ("#11")}, {0}, {PAY("#01", "")}}},
        /* What the upload itself makes is traced to its subscriber. */
        {"1121",
         {{"meter.add", .body = "{'subscriber_id':'#01','serial':'7','initial_reading':0}"},
          {READ("#40")},
          {PAY("#01", "")},
          {PAY("#02", "")}}},
        {"12", {{"subscriber.add", .body = "{'name':'Ali'}"}, {PAY("#40", "")}}},
        /* A station-wide command, or an unknown subscriber's, is a barrier. */
        {"123", {{PAY("#01", "")}, {TARIFF}, {PAY("#02", "")}}},
        {"123", {{PAY("#01", "")}, {READ("#19")}, {PAY("#02", "")}}},
        /* Of two that want one key or one reference, or that free it, the first stays first. */
        {"12", {{READ("#11"), .key = 9}, {PAY("#02", ""), .key = 9}}},
        {"122", {{READ("#11")}, {PAY("#01", REFERENCE)}, {PAY("#02", REFERENCE)}}},
        {"122", {{READ("#11")}, {REVERSE(0x21)}, {PAY("#02", REFERENCE)}}},
        {"122", {{READ("#11")}, {PAY("#01", "")}, {PAY("#02", ",'replaces':'#41'")}}},
    };
    g_autoptr(Arena) arena = arena_new(4096);
    EACH_OF (cases, i) {
        struct wave_item items[G_N_ELEMENTS(cases[i].items)];
        size_t count = strlen(cases[i].waves);
        plan(arena, cases[i].items, count, items);
        for (size_t item = 0; item < count; item++)
            check(items[item].wave == (size_t)(cases[i].waves[item] - '0'),
                  "row %zu: item %zu is in wave %zu", i, item, items[item].wave);
    }
}

static void owners_are_looked_up_only_when_both_topics_are_used(void **state G_GNUC_UNUSED)
{
    g_autoptr(Arena) arena = arena_new(4096);
    struct wave_item items[3];
    plan(arena, (struct sketch[]){{READ("#11")}, {TARIFF}, {REVERSE(0x22)}}, 3, items);

    g_autoptr(GArray) one_topic = waves_ids_to_look_up(items, 2);
    g_autoptr(GArray) both = waves_ids_to_look_up(items, 3);

    assert_int_equal(one_topic->len, 0);
    assert_int_equal(both->len, 2);
    assert_true(id_equal(g_array_index(both, struct id, 0), numbered(0x11)));
    assert_true(id_equal(g_array_index(both, struct id, 1), numbered(0x22)));
}

/* What an item touches, known by construction. Subscriber 0 is everyone. */
struct touch {
    unsigned subscriber, key;
    bool takes_reference, frees_reference;
};

static struct sketch some_item(GRand *random, struct arena *arena, struct touch *touch)
{
    unsigned n = (unsigned)g_rand_int_range(random, 1, SUBSCRIBERS + 1);
    int kind = g_rand_int_range(random, 0, 20);
    *touch = (struct touch){.subscriber = kind == 0 ? 0 : n,
                            .key = (unsigned)g_rand_int_range(random, FIRST_KEY, 0xf0),
                            .frees_reference = kind == 1 || kind == 2,
                            .takes_reference = kind > 16};
    if (kind == 0)
        return (struct sketch){TARIFF, .key = touch->key};
    if (touch->frees_reference)
        return (struct sketch){REVERSE(0x20 + n), .key = touch->key};
    bool reading = kind < 11;
    g_autofree char *body =
        reading ? g_strdup_printf("{'meter_id':'#1%u','reading':1}", n)
                : g_strdup_printf("{'subscriber_id':'#0%u','amount':1,'method':'cash'%s}", n,
                                  touch->takes_reference ? REFERENCE : "");
    return (struct sketch){reading ? "invoice.issue" : "payment.take", touch->key, 0,
                           arena_text(arena, body)};
}

static bool related(struct touch a, struct touch b)
{
    return a.subscriber == b.subscriber || a.subscriber == 0 || b.subscriber == 0 ||
           a.key == b.key || (a.takes_reference && (b.takes_reference || b.frees_reference)) ||
           (a.frees_reference && b.takes_reference);
}

static bool stays_before(struct wave_item a, struct wave_item b)
{
    bool one_record = operation_of_kind(a.command->body_case)->topic ==
                      operation_of_kind(b.command->body_case)->topic;
    return a.wave < b.wave || (a.wave == b.wave && one_record);
}

static void related_items_keep_their_order(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int upload = 0; upload < 1000; upload++) {
        g_autoptr(Arena) arena = arena_new(4096);
        struct sketch sketches[MOST_ITEMS];
        struct touch touches[MOST_ITEMS];
        struct wave_item items[MOST_ITEMS];
        EACH_OF (items, i)
            sketches[i] = some_item(random, arena, &touches[i]);
        plan(arena, sketches, MOST_ITEMS, items);

        EACH_OF (items, later)
            for (size_t earlier = 0; earlier < later; earlier++)
                check(!related(touches[earlier], touches[later]) ||
                          stays_before(items[earlier], items[later]),
                      "SANAD_TEST_SEED=%u: in upload %d, item %zu can overtake %zu", test_seed(),
                      upload, later, earlier);
    }
}

TESTS(RUN(an_item_waits_only_for_what_it_could_affect),
      RUN(owners_are_looked_up_only_when_both_topics_are_used), RUN(related_items_keep_their_order))
