/* The balance that a phone shows, against the real books. */
#include "phone.h"

enum {
    SUBSCRIBERS = 8,
    OPENING = 100000,
    SEEDS = 4,
    STEPS = 60
};

/* A network that the test steps through by hand. Pages hold two items. */
struct wire {
    const struct member *member;
    enum {
        DELIVER,
        LOSE_REPLY,
        DELAY /* the request arrives after the phone has given up */
    } fate;
    int pages_allowed;
    const char *delayed;
};

static int32_t carry(void *context, const char *method G_GNUC_UNUSED, const char *url,
                     const char *const *headers G_GNUC_UNUSED, const char *body,
                     int32_t timeout_ms G_GNUC_UNUSED, sanad_reply *reply)
{
    struct wire *wire = context;
    const char *path = strstr(url, "/v1/"), *cursor = strstr(url, "&cursor=");
    if (cursor != NULL && wire->pages_allowed-- <= 0)
        return SANAD_UNREACHABLE;
    if (body != NULL && wire->fate == DELAY) {
        wire->delayed = text("%s", body);
        return SANAD_INTERRUPTED;
    }
    const struct answer *answer =
        ask((struct request){.as = wire->member,
                             .path = cursor == NULL ? path : text("/v1/changes?limit=2%s", cursor),
                             .body = body});
    if (body != NULL && wire->fate == LOSE_REPLY)
        return SANAD_INTERRUPTED;
    sanad_reply_set(reply, answer->status, NULL, answer->body, strlen(answer->body));
    return SANAD_ANSWERED;
}

/* The phone pays in whole rials and the office in fils, so that the office's part, which the copy
 * may lag behind, cannot hide a payment that is counted twice or not at all. */
static void assert_counted_once(const struct phone *phone, const char *subscriber, int paid,
                                const char *where)
{
    json_t *account = account_on(phone, subscriber);
    const char *shown = account == NULL ? NULL : json_field(account, "balance");
    assert_that(shown == NULL || g_str_has_prefix(shown, text("%d.", OPENING - paid)),
                "%s: the phone shows %s after taking %d", where, shown, paid);
}

static void take_steps(guint32 seed)
{
    const struct station *station = new_station();
    const char *subscribers[SUBSCRIBERS];
    int paid[SUBSCRIBERS] = {0};
    for (int i = 0; i < SUBSCRIBERS; i++)
        subscribers[i] = given_subscriber(station, OPENING);
    const struct phone *phone = new_phone(station->collector);
    struct wire wire = {.member = station->collector};
    sanad_outbox_set_transport(phone->outbox, carry, &wire);
    GRand *dice = keep(g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free);

    for (int step = 0; step < STEPS; step++) {
        int who = g_rand_int_range(dice, 0, SUBSCRIBERS), move = g_rand_int_range(dice, 0, 9);
        wire.fate = (unsigned)g_rand_int_range(dice, DELIVER, DELAY + 1);
        wire.pages_allowed = 1;
        if (move < 3) {
            save_cash(phone, subscribers[who], step + 1);
            paid[who] += step + 1;
        } else if (move < 5) {
            sync_with(phone, SANAD_SYNC_NO_DOWNLOAD);
        } else if (move < 7) {
            sync_with(phone, SANAD_SYNC_NO_UPLOAD);
        } else if (move < 8) {
            assert_applied(post(station->manager, "/v1/adjustments",
                                "{'subscriber_id':'%s','kind':'fee','amount':0.01,'reason':'x'}",
                                subscribers[who]));
        } else if (wire.delayed != NULL) {
            ask((struct request){.as = wire.member, .path = "/v1/sync", .body = wire.delayed});
        }
        for (int i = 0; i < SUBSCRIBERS; i++)
            assert_counted_once(phone, subscribers[i], paid[i],
                                text("seed %u step %d", seed, step));
    }
    wire = (struct wire){station->collector, DELIVER, INT_MAX, NULL};
    sync_fully(phone);
    assert_copy_is_the_servers(phone);
    for (int i = 0; i < SUBSCRIBERS; i++)
        assert_counted_once(phone, subscribers[i], paid[i], text("seed %u, at the end", seed));
}

void a_balance_is_right_at_every_step_of_a_moving_snapshot(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 1; seed <= SEEDS; seed++)
        take_steps(seed);
}

/* The balance is the same before the upload, after it, and after the download. */
static void assert_foreseen(const struct phone *phone, const char *subscriber)
{
    const char *foreseen = json_field(account_on(phone, subscriber), "balance");
    assert_string_equal(sync_with(phone, SANAD_SYNC_NO_DOWNLOAD), "done");
    assert_string_equal(json_field(account_on(phone, subscriber), "balance"), foreseen);
    assert_string_equal(json_field(account_on(phone, subscriber), "estimated"), "false");
    assert_string_equal(
        json_field(get(phone->member, "/v1/subscribers/%s", subscriber)->json, "balance"),
        foreseen);
    sync_fully(phone);
    assert_copy_is_the_servers(phone);
    assert_int_equal(json_array_size(operations_on(phone, "review")), 0);
}

static const char *save_reading(const struct phone *phone, const char *meter, const char *reading,
                                const char *day)
{
    return save(phone, "/v1/invoices",
                "{'meter_id':'%s','reading':'%s','rollover':true,'read_at':'2024-05-%sT22:00:00Z'}",
                meter, reading, day);
}

void an_estimate_is_what_the_server_then_bills(void **state G_GNUC_UNUSED)
{
    const struct station *station =
        new_station_with("--currency KWD --timezone Asia/Kuwait --country KW --cycle 10-days");
    assert_applied(post(station->manager, "/v1/tariffs",
                        "{'fixed_fee':'2.5','blocks':[{'up_to':40,'price_per_kwh':'0.0105'},"
                        "{'price_per_kwh':'0.333333'}]}"));
    const struct phone *phone = new_phone(station->manager);
    sync_fully(phone);

    const char *huda = save(phone, "/v1/subscribers", "{'name':'Huda','opening_balance':'7.25'}");
    const char *meter = save(phone, "/v1/meters",
                             "{'subscriber_id':'%s','serial':'1','initial_reading':980,'digits':3,"
                             "'multiplier':'1.5'}",
                             huda);
    save_reading(phone, meter, "991.333", "02");
    const char *payment = save_cash(phone, huda, 3);
    assert_foreseen(phone, huda);

    save_reading(phone, meter, "30", "09"); /* in the same cycle, past the first block */
    save_reading(phone, meter, "31", "10"); /* the 11th, in Kuwait */
    save(phone, text("/v1/payments/%s/reverse", payment), "{'reason':'x'}");
    assert_foreseen(phone, huda);

    assert_applied(
        post(station->manager, "/v1/tariffs", "{'subscriber_id':'%s','price_per_kwh':2}", huda));
    sync_fully(phone);
    meter = save(phone, text("/v1/meters/%s/replace", meter),
                 "{'final_reading':40,'serial':'2','initial_reading':5}");
    const char *invoice = save_reading(phone, meter, "25", "12");
    assert_foreseen(phone, huda);

    save(phone, text("/v1/invoices/%s/void", invoice), "{'reason':'x'}");
    assert_foreseen(phone, huda);
}
