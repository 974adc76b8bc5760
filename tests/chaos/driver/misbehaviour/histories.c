/* Accounts with far more behind them than is usual. Each is built once, when it is first needed. */
#include "../errands.h"
#include "../progress.h"
#include "../town.h"
#include "../waiting.h"
#include "acts.h"
#include "flood.h"

#define LARGEST_AMOUNT 999999999999

enum {
    MOST_METERS = 2000,
    FEED_PHONES = 4,
    OVERFLOWING_PAIRS = 9300,
    CLOSES = 4,
};

static struct {
    struct uuid subscriber, first_invoice;
    struct account meters[MOST_METERS];
    bool built;
} large;

static struct operation new_meter(struct client *client)
{
    struct operation meter = new_operation(client, "meter", "/v1/meters");
    set_body(&meter, "{'subscriber_id':'%s','serial':'%.18s','initial_reading':0}",
             large.subscriber.text, meter.key.text);
    return meter;
}

static struct operation next_reading(struct client *client, struct account *meter)
{
    struct operation invoice = new_operation(client, "invoice", "/v1/invoices");
    invoice.subscriber = meter->subscriber;
    invoice.amount = PRICE_PER_KWH;
    set_body(&invoice, "{'meter_id':'%s','reading':%d}", meter->meter.text, ++meter->reading);
    return invoice;
}

/* As many meters as an account may have; an invoice, a discount, and then all the other invoices.
 */
static void build_large_account(struct client *client)
{
    if (large.built)
        return;
    large.built = true;
    large.subscriber = add_subscriber(client);
    g_autofree struct operation *steps = g_new(struct operation, MOST_METERS + 1);
    for (int i = 0; i < MOST_METERS; i++) {
        steps[i] = new_meter(client);
        large.meters[i] = (struct account){.subscriber = large.subscriber, .meter = steps[i].key};
    }
    steps[MOST_METERS] = new_meter(client);
    steps[MOST_METERS].meant = "TOO_MANY_METERS";
    upload_in_parts(client, steps, MOST_METERS + 1);

    steps[0] = next_reading(client, &large.meters[0]);
    steps[1] = new_adjustment(client, large.subscriber, "discount", 1, NULL);
    for (int i = 1; i < MOST_METERS; i++)
        steps[i + 1] = next_reading(client, &large.meters[i]);
    upload_in_parts(client, steps, MOST_METERS + 1);
    large.first_invoice = steps[0].key;
}

void void_behind_a_long_chain(struct offender *offender)
{
    struct client *client = &offender->client;
    build_large_account(client);
    g_autofree struct operation *batch = g_new(struct operation, FULL_UPLOAD);
    batch[0] = new_operation(client, "void", "/v1/invoices/%s/void", large.first_invoice.text);
    batch[0].meant = "ADJUSTMENT_WOULD_BECOME_CREDIT";
    set_body(&batch[0], "{'reason':'Wrong'}");
    for (int i = 1; i < FULL_UPLOAD; i++)
        batch[i] = next_reading(client, &large.meters[i]);
    client_upload(client, batch, FULL_UPLOAD);
}

/* Gives the path of the feed's page that has the large account, for the caller to free. */
static char *find_large_page(struct client *client)
{
    g_autofree char *path = g_strdup("/v1/changes");
    for (;;) {
        json_auto_t *page = read_json(client, "%s", path);
        const json_t *items = json_object_get(page, "items");
        for (size_t i = 0; i < json_array_size(items); i++) {
            const json_t *item = json_array_get(items, i);
            if (g_str_equal(member_text(item, "id"), large.subscriber.text) &&
                json_array_size(json_object_get(item, "meters")) == MOST_METERS &&
                json_array_size(json_object_get(item, "invoices")) == MOST_METERS)
                return g_steal_pointer(&path);
        }
        if (!json_is_true(json_object_get(page, "more")))
            give_up("the feed lacks the large account, or some of its meters or invoices");
        g_free(path);
        path = g_strconcat("/v1/changes?cursor=", member_text(page, "next_cursor"), NULL);
    }
}

void read_a_large_account(struct offender *offender)
{
    build_large_account(&offender->client);
    g_autofree char *path = find_large_page(&offender->client);
    const char *const paths[] = {path, NULL};
    struct flood *flood =
        flood_start(&offender->client, (struct flood_plan){FEED_PHONES, paths, .rest_s = 0.05});
    flood_await_successes(flood);
    town_await_reads(flood_port(flood));
    await_progress(INGRESS);
    flood_stop(flood);
}

/* The balance stays small, but what it was before 2021 does not fit in 64 bits. */
static void build_overflow(struct client *client)
{
    static bool built;
    if (built)
        return;
    built = true;
    struct uuid subscriber = add_subscriber(client);
    const size_t count = (size_t)2 * OVERFLOWING_PAIRS;
    g_autofree struct operation *history = g_new(struct operation, count);
    for (size_t i = 0; i < count; i += 2) {
        history[i] = new_adjustment(client, subscriber, "fee", LARGEST_AMOUNT, "2020-01-01");
        history[i + 1] = new_adjustment(client, subscriber, "write_off", LARGEST_AMOUNT, NULL);
    }
    upload_in_parts(client, history, count);
}

static bool journal_is_exported(struct client *client)
{
    json_decref(ask_patiently(
        client, "/v1/reports/journal?format=hledger&from=2021-01-01&until=2021-01-02"));
    return strstr(client->web->body->str, "  9299999999990700.000 KWD\n") != NULL;
}

void close_with_an_overflow(struct offender *offender)
{
    struct client *client = &offender->client;
    build_overflow(client);
    for (int i = 0; i < CLOSES; i++) {
        struct operation close = new_operation(client, "close", "/v1/periods/close");
        close.meant = "AMOUNT_OVERFLOW";
        set_body(&close, "{'until':'2021-01-01'}");
        client_send(client, &close);
    }
    AWAIT(journal_is_exported(client), "the journal had the balance: %.500s",
          client->web->body->str);
}
