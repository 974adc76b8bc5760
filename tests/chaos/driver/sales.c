#include "sales.h"

#include "errands.h"
#include "waiting.h"

/* A MoMo order that never arrived waits for a manager, whom this world lacks. */
#define LONGEST_FOLLOWING_S 150.0

struct sale {
    struct client *client;
    enum fake fake;
    struct payer *payer;
    const char *notice_path;
    struct uuid id;
    double began_s;
};

static int draw(const struct sale *sale, int bound)
{
    return g_rand_int_range(sale->client->luck, 0, bound);
}

/* Most calls are held open for a while, so that faults find some in flight. */
static void script_provider(const struct sale *sale)
{
    static const struct mishap mishaps[] = {
        {"submit", .waits = true},
        {"submit", .waits = true},
        {"submit", .waits = true, .cut = AFTER_COMMITTING},
        {"submit", .cut = AFTER_COMMITTING, .status = 502},
        {"submit", .cut = AFTER_SENDING},
        {"submit", .cut = AFTER_CONNECTING},
        {"submit", .status = 429},
        {"prepare", .cut = AFTER_COMMITTING},
        {"query", .status = 503},
    };
    befall(sale->payer, mishaps[draw(sale, G_N_ELEMENTS(mishaps))]);
}

static void send_notice(const struct sale *sale)
{
    g_autofree char *body = notice_for(sale->payer);
    if (body == NULL)
        return;
    g_autofree char *signature = stripe_sign(body, NOTICE_SECRET, 0);
    g_autofree char *header = g_strconcat("Stripe-Signature: ", signature, NULL);
    json_decref(client_ask(sale->client, sale->notice_path, header, body));
}

static bool is_open(const json_t *payment)
{
    const char *state = member_text(payment, "state");
    return !g_strv_contains((const char *[]){"succeeded", "failed", "refunded", NULL}, state);
}

/* Returns whether the payment stands as succeeded, once neither it nor its refund is open. */
static bool follow(const struct sale *sale, enum will will, bool notifies)
{
    g_autofree char *path = g_strconcat("/v1/provider-payments/", sale->id.text, NULL);
    while (now_s() - sale->began_s < LONGEST_FOLLOWING_S) {
        pause_s(0.3);
        payer_decides(sale->payer, will);
        if (sale->payer->waiting > 0)
            payer_heal(sale->payer);
        if (notifies)
            send_notice(sale);
        json_auto_t *payment = client_ask(sale->client, path, NULL, NULL);
        const json_t *refund = json_object_get(payment, "refund");
        if (!is_open(payment) && !(json_is_object(refund) && is_open(refund)))
            return g_str_equal(member_text(payment, "state"), "succeeded");
    }
    return false;
}

static void send_new(const struct sale *sale, struct operation *operation)
{
    tally.operations++;
    client_send(sale->client, operation);
}

static bool charge(struct sale *sale)
{
    struct operation subscriber = new_subscriber(sale->client);
    send_new(sale, &subscriber);
    struct operation payment = new_operation(sale->client, "charge", "/v1/provider-payments");
    payment.subscriber = subscriber.key;
    payment.amount = 100 + draw(sale, 900);
    set_body(&payment,
             "{'subscriber_id':'%s','amount':%d,'allow_credit':true,'provider':'%s',"
             "'payment_method':'%s','payer_phone':'+%s'}",
             subscriber.key.text, (int)payment.amount, provider_names[sale->fake],
             sale->payer->method, sale->payer->phone);
    sale->id = payment.key;

    enum will will = draw(sale, 8) == 0 ? DECLINES : PAYS;
    payer_decides(sale->payer, draw(sale, 4) == 0 ? HESITATES : will);
    script_provider(sale);
    send_new(sale, &payment);
    return follow(sale, will, draw(sale, 2) == 0);
}

static void refund(const struct sale *sale)
{
    struct operation operation =
        new_operation(sale->client, "refund", "/v1/provider-payments/%s/refund", sale->id.text);
    set_body(&operation, "{'reason':'Paid by mistake'}");
    script_provider(sale);
    send_new(sale, &operation);
    follow(sale, PAYS, draw(sale, 2) == 0);
}

void make_a_sale(struct client *client, const char *const notice_paths[FAKES])
{
    enum fake fake = g_rand_boolean(client->luck) ? STRIPE : MOMO;
    struct sale sale = {client, fake, new_payer(), .notice_path = notice_paths[fake],
                        .began_s = now_s()};
    if (charge(&sale) && draw(&sale, 4) == 0)
        refund(&sale);
    payer_heal(sale.payer);
}
