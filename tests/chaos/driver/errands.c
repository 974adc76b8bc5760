#include "errands.h"

static int draw(const struct collector *collector, int bound)
{
    return g_rand_int_range(collector->client->luck, 0, bound);
}

static struct account *any_account(struct collector *collector)
{
    return &collector->accounts[draw(collector, collector->account_count)];
}

static struct operation refused(struct operation operation, const char *code)
{
    operation.meant = code;
    return operation;
}

struct operation new_subscriber(struct client *client)
{
    struct operation operation = new_operation(client, "subscriber", "/v1/subscribers");
    set_body(&operation, "{'name':'Ali','phone':'+96777%07d'}",
             g_rand_int_range(client->luck, 0, 10000000));
    return operation;
}

static void add_new(GArray *round, struct operation operation)
{
    tally.operations++;
    g_array_append_val(round, operation);
}

void plan_accounts(struct collector *collector, int count, GArray *round)
{
    collector->account_count = count;
    for (int i = 0; i < count; i++) {
        struct operation subscriber = new_subscriber(collector->client);
        struct operation meter = new_operation(collector->client, "meter", "/v1/meters");
        set_body(&meter, "{'subscriber_id':'%s','serial':'%.18s','initial_reading':1}",
                 subscriber.key.text, meter.key.text);
        collector->accounts[i] = (struct account){subscriber.key, meter.key, .reading = 1};
        add_new(round, subscriber);
        add_new(round, meter);
    }
}

static struct operation invoice(struct collector *collector, struct account *account, int reading)
{
    struct operation operation = new_operation(collector->client, "invoice", "/v1/invoices");
    operation.subscriber = account->subscriber;
    operation.amount = (int64_t)(reading - account->reading) * PRICE_PER_KWH;
    set_body(&operation, "{'meter_id':'%s','reading':%d}", account->meter.text, reading);
    account->reading = MAX(account->reading, reading);
    return operation;
}

static struct operation payment(struct collector *collector, const struct account *account,
                                int amount, bool allow_credit)
{
    struct operation operation = new_operation(collector->client, "payment", "/v1/payments");
    operation.subscriber = account->subscriber;
    operation.amount = amount;
    set_body(&operation, "{'subscriber_id':'%s','amount':%d,'method':'cash','allow_credit':%s}",
             account->subscriber.text, amount, allow_credit ? "true" : "false");
    return operation;
}

static struct operation reversal(struct collector *collector, const struct operation *of)
{
    struct operation operation =
        new_operation(collector->client, "reversal", "/v1/payments/%s/reverse", of->key.text);
    operation.subscriber = of->subscriber;
    operation.amount = of->amount;
    set_body(&operation, "{'reason':'Entered by mistake'}");
    return operation;
}

struct operation stray_payment(struct collector *collector)
{
    const struct account *account = any_account(collector);
    return payment(collector, account, 1 + draw(collector, 500), true);
}

void read_a_meter(struct collector *collector, GArray *round)
{
    struct account *account = any_account(collector);
    add_new(round, invoice(collector, account, account->reading + 1 + draw(collector, 90)));
}

void take_cash(struct collector *collector, GArray *round)
{
    struct account *account = any_account(collector);
    account->reversible = payment(collector, account, 1 + draw(collector, 500), true);
    add_new(round, account->reversible);
}

static void reverse_a_payment(struct collector *collector, GArray *round)
{
    struct operation *paid = &any_account(collector)->reversible;
    if (paid->kind == NULL)
        return;
    add_new(round, reversal(collector, paid));
    if (draw(collector, 4) == 0)
        add_new(round, refused(reversal(collector, paid), "PAYMENT_ALREADY_REVERSED"));
    paid->kind = NULL;
}

static void overpay(struct collector *collector, GArray *round)
{
    add_new(round, refused(payment(collector, any_account(collector), G_MAXINT32, false),
                           "PAYMENT_EXCEEDS_BALANCE"));
}

static void misread_a_meter(struct collector *collector, GArray *round)
{
    struct account *account = any_account(collector);
    add_new(round,
            refused(invoice(collector, account, account->reading - 1), "READING_BELOW_PREVIOUS"));
}

/* The payment follows in the next round. A redelivery would then succeed, had the refusal not been
 * kept. */
static void reverse_too_early(struct collector *collector, GArray *round)
{
    if (collector->promised.kind != NULL)
        return;
    collector->promised = stray_payment(collector);
    add_new(round, refused(reversal(collector, &collector->promised), "PAYMENT_NOT_FOUND"));
}

static bool recall(struct collector *collector, struct operation *operation)
{
    struct operation *place = &collector->past[draw(collector, REMEMBERED)];
    *operation = *place;
    operation->accepted = operation->settled = false;
    place->kind = NULL;
    return operation->kind != NULL;
}

static void resend(struct collector *collector, GArray *round)
{
    struct operation old;
    if (recall(collector, &old))
        g_array_append_val(round, old);
}

static void reuse_a_key(struct collector *collector, GArray *round)
{
    struct operation old;
    if (!recall(collector, &old))
        return;
    struct operation other =
        refused(payment(collector, any_account(collector), 501, true), "IDEMPOTENCY_KEY_REUSED");
    other.key = old.key;
    g_array_append_val(round, other);
}

void plan_round(struct collector *collector, int size, GArray *round)
{
    static const struct {
        int percent;
        void (*plan)(struct collector *, GArray *);
    } errands[] = {{46, take_cash}, {24, read_a_meter},   {6, reverse_a_payment},
                   {2, overpay},    {2, misread_a_meter}, {2, reverse_too_early},
                   {14, resend},    {4, reuse_a_key}};
    if (collector->promised.kind != NULL)
        add_new(round, collector->promised);
    collector->promised.kind = NULL;
    while (round->len < (unsigned)size) {
        size_t choice = 0;
        for (int roll = draw(collector, 100); (roll -= errands[choice].percent) >= 0;)
            choice++;
        errands[choice].plan(collector, round);
    }
}

static int readings_first(const void *one, const void *other)
{
    return g_str_equal(((const struct operation *)other)->kind, "invoice") -
           g_str_equal(((const struct operation *)one)->kind, "invoice");
}

void plan_bulk(struct collector *collector, GArray *round)
{
    plan_round(collector, 490, round);
    g_array_sort(round, readings_first); /* which is stable */
}

void remember_round(struct collector *collector, const GArray *round)
{
    for (unsigned i = 0; i < round->len; i++) {
        const struct operation *operation = &g_array_index(round, struct operation, i);
        if (!g_str_equal(operation->meant, "IDEMPOTENCY_KEY_REUSED"))
            collector->past[draw(collector, REMEMBERED)] = *operation;
    }
}
