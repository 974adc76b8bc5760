#include "history.h"

enum sender {
    MANAGER,
    COLLECTOR,
};

/* $name stands for the key of the step of that name, and $nobody for an id that names nothing. */
struct step {
    const char *name;
    enum sender sender;
    const char *path, *body;
    const char *refusal; /* or NULL */
};

struct exchange {
    struct request request;
    const struct answer *answer;
};

#define WHY "{'reason':'A mistake'}"
#define SECRET(digit) "'signing_secret':'whsec_" digit "1111111111111111111111111111111'"
#define TOKEN "'token':'0123456789abcdef0123456789abcdef'"
#define CASH(who, amount) "'subscriber_id':'$" who "','method':'cash','amount':" #amount
#define TRANSFER(who, reference)                                               \
    "{'subscriber_id':'$" who "','method':'transfer','amount':100,'provider':" \
    "'Kuraimi','provider_reference':'" reference "'}"
#define ADJUSTMENT(who, kind, amount) \
    "{'subscriber_id':'$" who "','kind':'" kind "','reason':'Agreed','amount':" #amount "}"
#define CARD(who, amount) \
    "{'subscriber_id':'$" who "','provider':'stripe','payment_method':'pm_1','amount':" amount "}"
#define METER(who, serial) \
    "{'subscriber_id':'$" who "','serial':'" serial "','initial_reading':0,'digits':4}"
#define READING(meter, reading) "'meter_id':'$" meter "','reading':" #reading

/* clang-format off */
static const struct step steps[] = {
    /* People */
    {"salem", MANAGER, "members", "{'name':'Salem','role':'collector'}", NULL},
    {NULL, MANAGER, "members/$salem/edit", "{'name':'Salem Ali'}", NULL},
    {NULL, MANAGER, "members/$nobody/edit", "{'name':'X'}", "MEMBER_NOT_FOUND"},
    {NULL, MANAGER, "members/$manager/edit", "{'role':'collector'}", "OWN_ROLE"},
    {"spare", MANAGER, "devices", "{'member_id':'$salem'," TOKEN "}", NULL},
    {NULL, MANAGER, "devices", "{'member_id':'$salem'," TOKEN "}", "TOKEN_IN_USE"},
    {NULL, MANAGER, "devices/$spare/approve", "{}", NULL},
    {NULL, MANAGER, "devices/$nobody/approve", "{}", "DEVICE_NOT_FOUND"},
    {NULL, MANAGER, "devices/$spare/revoke", "{}", NULL},
    {NULL, MANAGER, "devices/$spare/approve", "{}", "DEVICE_ALREADY_REVOKED"},

    /* Subscribers and meters */
    {"ali", MANAGER, "subscribers", "{'name':'علي أحمد','phone':'0771234567',"
     "'account_number':'A-1','opening_balance':5000,'occurred_at':'2024-01-15'}", NULL},
    {"mona", COLLECTOR, "subscribers", "{'name':'Mona','account_number':'A-2'}", NULL},
    {"huda", COLLECTOR, "subscribers", "{'name':'Huda','phone':'12'}", NULL},
    {"zayd", MANAGER, "subscribers", "{'name':'Zayd','opening_balance':-300}", NULL},
    {NULL, COLLECTOR, "subscribers", "{'name':'X','opening_balance':1}", "FORBIDDEN"},
    {NULL, COLLECTOR, "subscribers", "{'name':'X','account_number':'a-1'}",
     "ACCOUNT_NUMBER_DUPLICATE"},
    {NULL, MANAGER, "subscribers/$mona/edit", "{'phone':'0733000111'}", NULL},
    {NULL, MANAGER, "subscribers/$zayd/archive", "{}", NULL},
    {NULL, MANAGER, "subscribers/$zayd/restore", "{}", NULL},
    {NULL, MANAGER, "subscribers/$zayd/archive", WHY, NULL},
    {"house", COLLECTOR, "meters", METER("ali", "H1"), NULL},
    {"shop", COLLECTOR, "meters", METER("mona", "S1"), NULL},
    {"well", COLLECTOR, "meters", METER("huda", "W1"), NULL},
    {NULL, COLLECTOR, "meters", METER("ali", "h1"), "METER_SERIAL_DUPLICATE"},
    {NULL, COLLECTOR, "meters", METER("zayd", "Z1"), "SUBSCRIBER_ARCHIVED"},
    {NULL, COLLECTOR, "meters", METER("nobody", "N1"), "SUBSCRIBER_NOT_FOUND"},

    /* Tariffs and invoices */
    {NULL, COLLECTOR, "invoices", "{" READING("house", 1) "}", "PRICE_MISSING"},
    {NULL, MANAGER, "tariffs", "{'price_per_kwh':100,'fixed_fee':50}", NULL},
    {NULL, MANAGER, "tariffs", "{'subscriber_id':'$mona','blocks':[{'up_to':5,"
     "'price_per_kwh':10},{'price_per_kwh':20}]}", NULL},
    {NULL, MANAGER, "tariffs", "{'subscriber_id':'$ali','price_per_kwh':1,"
     "'effective_until':'2020-01-01'}", "TARIFF_ALREADY_ENDED"},
    {"first", COLLECTOR, "invoices", "{" READING("house", 10) "}", NULL},
    {"mistyped", COLLECTOR, "invoices", "{" READING("house", 90) "}", NULL},
    {"second", MANAGER, "invoices/$mistyped/correct", "{'reading':20,'reason':'A slip'}", NULL},
    {"voided", COLLECTOR, "invoices", "{" READING("shop", 8) "}", NULL},
    {NULL, MANAGER, "invoices/$voided/void", WHY, NULL},
    {NULL, MANAGER, "invoices/$voided/void", WHY, "INVOICE_ALREADY_VOID"},
    {NULL, MANAGER, "invoices/$first/void", WHY, "INVOICE_NOT_LATEST"},
    {NULL, MANAGER, "invoices/$nobody/void", WHY, "INVOICE_NOT_FOUND"},
    {NULL, COLLECTOR, "invoices", "{" READING("nobody", 1) "}", "METER_NOT_FOUND"},
    {NULL, COLLECTOR, "invoices", "{" READING("house", 5) "}", "READING_BELOW_PREVIOUS"},
    {NULL, COLLECTOR, "invoices", "{" READING("house", 10000) "}", "READING_EXCEEDS_DIGITS"},
    {NULL, COLLECTOR, "invoices", "{" READING("house", 30) ",'previous_reading':10}",
     "READING_SUPERSEDED"},
    {"last", COLLECTOR, "invoices", "{" READING("well", 3) "}", NULL},
    {"new_well", COLLECTOR, "meters/$well/replace",
     "{'final_reading':5,'serial':'W2','initial_reading':0}", NULL},
    {NULL, COLLECTOR, "invoices", "{" READING("well", 9) "}", "METER_REMOVED"},
    {NULL, MANAGER, "invoices/$last/correct", "{'reading':6,'reason':'A slip'}",
     "READING_ABOVE_FINAL"},
    {NULL, MANAGER, "meters/$new_well/remove", "{}", "METER_HAS_UNBILLED"},
    {"carrier", COLLECTOR, "invoices", "{" READING("new_well", 1) "}", NULL},
    {NULL, MANAGER, "meters/$new_well/remove", "{}", NULL},
    {NULL, MANAGER, "invoices/$carrier/void", WHY, "CONSUMPTION_WOULD_BE_LOST"},
    {"shops", COLLECTOR, "invoices", "{" READING("shop", 9) "}", NULL},
    {"mill", MANAGER, "meters",
     "{'subscriber_id':'$mona','serial':'M1','initial_reading':0,'multiplier':999999}", NULL},
    {NULL, COLLECTOR, "invoices", "{" READING("mill", 2000000000) "}", "AMOUNT_OVERFLOW"},

    /* Adjustments */
    {"fee", MANAGER, "adjustments", ADJUSTMENT("ali", "fee", 70), NULL},
    {NULL, MANAGER, "adjustments/$fee/reverse", WHY, NULL},
    {NULL, MANAGER, "adjustments/$fee/reverse", WHY, "ADJUSTMENT_ALREADY_REVERSED"},
    {NULL, MANAGER, "adjustments/$nobody/reverse", WHY, "ADJUSTMENT_NOT_FOUND"},
    {NULL, MANAGER, "adjustments", ADJUSTMENT("huda", "write_off", 650), NULL},
    {NULL, MANAGER, "adjustments", ADJUSTMENT("mona", "discount", 30), NULL},
    {NULL, MANAGER, "adjustments", ADJUSTMENT("mona", "discount", 900),
     "ADJUSTMENT_EXCEEDS_BALANCE"},
    {NULL, MANAGER, "invoices/$shops/void", WHY, "ADJUSTMENT_WOULD_BECOME_CREDIT"},

    /* Payments and review */
    {NULL, COLLECTOR, "payments",
     "{" CASH("ali", 500) ",'voucher_number':1,'received_at':'2024-02-01'}", NULL},
    {"forged", COLLECTOR, "payments",
     "{" CASH("ali", 200) ",'voucher_number':4,'invoice_id':'$second'}", NULL},
    {NULL, MANAGER, "payments/$forged/reverse", WHY, NULL},
    {NULL, MANAGER, "payments/$forged/reverse", WHY, "PAYMENT_ALREADY_REVERSED"},
    {NULL, MANAGER, "payments/$nobody/reverse", WHY, "PAYMENT_NOT_FOUND"},
    {NULL, COLLECTOR, "payments", TRANSFER("ali", "77"), NULL},
    {"twice", COLLECTOR, "payments", TRANSFER("ali", "77"), "PAYMENT_REFERENCE_DUPLICATE"},
    {NULL, COLLECTOR, "payments", "{" CASH("mona", 1) ",'invoice_id':'$voided'}", "INVOICE_VOID"},
    {NULL, COLLECTOR, "payments", "{" CASH("ali", 1) ",'invoice_id':'$first'}",
     "INVOICE_CARRIED_FORWARD"},
    {"entered", COLLECTOR, "payments", "{" CASH("ali", 90000) ",'invoice_id':'$second'}",
     "PAYMENT_EXCEEDS_REMAINING"},
    {"again", COLLECTOR, "payments", "{" CASH("ali", 9000) ",'replaces':'$entered'}",
     "PAYMENT_EXCEEDS_BALANCE"},
    {NULL, MANAGER, "review/$entered/resolve", "{'decision':'post','reason':'Counted'}",
     "REVIEW_ENTERED_AGAIN"},
    {NULL, COLLECTOR, "payments", "{" CASH("ali", 900) ",'replaces':'$again'}", NULL},
    {"advance", COLLECTOR, "payments", "{" CASH("zayd", 40) "}", "PAYMENT_EXCEEDS_BALANCE"},
    {NULL, MANAGER, "review/$advance/resolve", "{'decision':'post','reason':'Counted'}", NULL},
    {"open", COLLECTOR, "payments", "{" CASH("zayd", 60) "}", "PAYMENT_EXCEEDS_BALANCE"},
    {NULL, MANAGER, "review/$twice/resolve", "{'decision':'dismiss','reason':'Seen'}", NULL},
    {"late", MANAGER, "review/$twice/resolve", "{'decision':'dismiss','reason':'Seen'}",
     "REVIEW_ALREADY_RESOLVED"},
    {NULL, MANAGER, "review/$late/resolve", "{'decision':'post','reason':'Seen'}",
     "REVIEW_NOT_A_PAYMENT"},
    {NULL, MANAGER, "review/$nobody/resolve", "{'decision':'post','reason':'Seen'}",
     "REVIEW_ITEM_NOT_FOUND"},
    {NULL, MANAGER, "handovers", "{'member_id':'$collector','amount':1000}", NULL},
    {NULL, MANAGER, "handovers", "{'member_id':'$manager','amount':1}", "HANDOVER_TO_SELF"},

    /* Periods */
    {NULL, MANAGER, "periods/close", "{'until':'2024-03-01'}", NULL},
    {NULL, MANAGER, "periods/close", "{'until':'2024-02-01'}", "PERIOD_ALREADY_CLOSED"},
    {NULL, MANAGER, "periods/close", "{'until':'2099-01-01'}", "PERIOD_IN_FUTURE"},

    /* Providers. $paid, $returned and $unknown are payments through them. */
    {NULL, COLLECTOR, "provider-payments", CARD("ali", "'99999999999'"), "PROVIDER_AMOUNT_UNSUPPORTED"},
    {NULL, COLLECTOR, "provider-payments", CARD("waiting", "1"), "PROVIDER_PAYMENT_UNRESOLVED"},
    {NULL, MANAGER, "provider-payments/$nobody/refund", WHY, "PROVIDER_PAYMENT_NOT_FOUND"},
    {NULL, MANAGER, "provider-payments/$unknown/refund", WHY, "PROVIDER_PAYMENT_NOT_TAKEN"},
    {NULL, MANAGER, "provider-payments/$paid/decide", "{'outcome':'failed','reason':'Rang'}",
     "PROVIDER_OUTCOME_NOT_UNKNOWN"},
    {NULL, MANAGER, "payments/$paid/reverse", WHY, "PAYMENT_NEEDS_REFUND"},
    {NULL, MANAGER, "review/$attempt/resolve", "{'decision':'dismiss','reason':'Old'}",
     "REVIEW_AWAITS_DECISION"},
    {NULL, MANAGER, "provider-payments/$returned/refund", WHY, NULL},
    {NULL, MANAGER, "provider-accounts", "{'provider':'stripe','availability':'disabled'}", NULL},
    {NULL, COLLECTOR, "provider-payments", CARD("ali", "1"), "PROVIDER_NOT_SET_UP"},
    {NULL, MANAGER, "statements", "{'provider':'Kuraimi','from':'2020-01-01','until':'2090-01-01',"
     "'lines':[{'row':1,'provider_reference':'77','amount':100},"
     "{'row':2,'provider_reference':'78','amount':5}]}", NULL},

    /* Messages. The endpoint is a closed port of loopback. */
    {NULL, MANAGER, "sms/settings",
     "{'language':'en','quiet_from':'03:00','quiet_until':'03:01'}", NULL},
    {NULL, MANAGER, "sms/templates", "{'occasion':'payment','language':'en','text':'Thanks'}", NULL},
    {NULL, MANAGER, "subscribers/$mona/sms/opt-out", "{}", NULL},
    {NULL, MANAGER, "subscribers/$mona/sms/opt-in", "{}", NULL},
    {NULL, MANAGER, "subscribers/$ali/sms/language", "{'language':'ar'}", NULL},
    {NULL, MANAGER, "sms/reminders", "{}", NULL},
    {"hook", MANAGER, "webhooks",
     "{'url':'$endpoint','event_types':'period.*'," SECRET("1") "}", NULL},
    {NULL, MANAGER, "webhooks/$hook/edit", "{'name':'Office'}", NULL},
    {NULL, MANAGER, "webhooks/$hook/rotate", "{" SECRET("2") "}", NULL},
    {NULL, MANAGER, "webhooks/$hook/enable", "{}", NULL},
    {NULL, MANAGER, "webhooks/$hook/disable", "{}", NULL},
    {NULL, MANAGER, "webhooks/$hook/replay", "{'from_event':1}", NULL},
    {NULL, MANAGER, "webhooks/$hook/replay", "{'from_event':99999}", "EVENT_NOT_FOUND"},
    {NULL, MANAGER, "webhooks/$nobody/enable", "{}", "WEBHOOK_NOT_FOUND"},
    {NULL, MANAGER, "webhooks", "{'url':'http://127.0.0.2/'," SECRET("1") "}",
     "WEBHOOK_URL_NOT_ALLOWED"},
    {"old_hook", MANAGER, "webhooks",
     "{'url':'$endpoint','event_types':'period.*'," SECRET("3") "}", NULL},
    {NULL, MANAGER, "webhooks/$old_hook/remove", "{}", NULL},
};
/* clang-format on */

const char *id_named(const struct history *history, const char *name)
{
    const char *id = g_hash_table_lookup(history->ids, name);
    assert_that(id != NULL, "no step is named %s", name);
    return id;
}

static void give_name(struct history *history, const char *name, const char *id)
{
    g_hash_table_insert(history->ids, (char *)name, (char *)id);
}

static const char *with_ids(const struct history *history, const char *pattern)
{
    const char *sign = strchr(pattern, '$');
    if (sign == NULL)
        return pattern;
    int length = (int)strspn(sign + 1, "abcdefghijklmnopqrstuvwxyz_");
    return text("%.*s%s%s", (int)(sign - pattern), pattern,
                id_named(history, text("%.*s", length, sign + 1)),
                with_ids(history, sign + 1 + length));
}

static const struct answer *send_and_record(struct history *history, struct request request)
{
    struct exchange exchange = {request, ask_until_settled(request)};
    g_array_append_val(history->exchanges, exchange);
    return exchange.answer;
}

static void take_step(struct history *history, const struct step *step)
{
    const struct station *station = history->station;
    const struct answer *answer = send_and_record(
        history, prepare(step->sender == MANAGER ? station->manager : station->collector,
                         text("/v1/%s", with_ids(history, step->path)), "%s",
                         with_ids(history, step->body)));
    if (step->refusal == NULL)
        assert_applied(answer);
    else
        assert_field(answer, "code", step->refusal);
    if (step->name != NULL)
        give_name(history, step->name, answer->key);
}

static struct sale *record_sale(struct history *history, const char *name, struct sale *sale)
{
    give_name(history, name, sale->id);
    assert_applied(send_and_record(history, sale->request));
    return sale;
}

static struct sale *settled_sale(const struct shop *shop, enum fake fake)
{
    struct sale *sale = begin(sale_at(shop, fake));
    await_state(sale, "succeeded");
    return sale;
}

static void leave_a_sale_unknown(struct history *history, const struct shop *shop)
{
    change_account(shop, MOMO, ",'max_unknown_seconds':1");
    history->unknown = record_sale(history, "unknown", unknown_sale(sale_at(shop, MOMO)));
    await_field(history->unknown, "unknown.owner", "manager");
    give_name(history, "waiting", history->unknown->subscriber);
    give_name(history, "attempt", attempt_of(history->unknown));
}

/* Each goes to review: another amount, an unknown payment, and a dispute. */
static void send_doubtful_notices(const struct sale *sale)
{
    json_t *charge = stripe_object_of(sale->payer);
    notify(sale->shop,
           stripe_event("payment_intent.succeeded", charge, "'amount':1,'amount_received':1"));
    notify(sale->shop,
           stripe_event("payment_intent.succeeded", charge,
                        text("'id':'pi_other','metadata':{'sanad_attempt':'%s'}", new_key())));
    notify(sale->shop, stripe_event("charge.dispute.created", charge, "'object':'dispute'"));
    await_notices(sale->shop);
}

const struct history *make_history(void)
{
    const struct shop *shop = new_shop("");
    struct history *history = keep_new(struct history, 1);
    *history = (struct history){
        .station = shop->station,
        .ids = keep(g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref),
        .exchanges = keep(g_array_new(FALSE, FALSE, sizeof(struct exchange)),
                          (GDestroyNotify)g_array_unref)};
    give_name(history, "nobody", new_key());
    give_name(history, "manager", shop->station->manager->id);
    give_name(history, "collector", shop->station->collector->id);
    give_name(history, "endpoint", text("http://127.0.0.1:%d/", api_port() + CLOSED_PORT));

    record_sale(history, "paid", settled_sale(shop, MOMO));
    const struct sale *returned = record_sale(history, "returned", settled_sale(shop, STRIPE));
    leave_a_sale_unknown(history, shop);
    send_doubtful_notices(returned);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        take_step(history, &steps[i]);
    await_state(returned, "refunded");
    return history;
}

/* An answer may gain fields, and a refusal's detail may be worded anew. */
static bool still_says(json_t *now, json_t *then)
{
    if (!json_is_object(then) && !json_is_array(then))
        return json_equal(now, then);
    bool same = json_array_size(now) == json_array_size(then);
    for (size_t i = 0; i < json_array_size(then); i++)
        same = same && still_says(json_array_get(now, i), json_array_get(then, i));
    for (void *at = json_object_iter(then); at != NULL; at = json_object_iter_next(then, at)) {
        const char *name = json_object_iter_key(at);
        same = same && (g_str_equal(name, "detail") ||
                        still_says(json_object_get(now, name), json_object_iter_value(at)));
    }
    return same;
}

void assert_history_replays(const struct history *history)
{
    for (unsigned i = 0; i < history->exchanges->len; i++) {
        const struct exchange *then = &g_array_index(history->exchanges, struct exchange, i);
        const struct answer *now = ask_until_settled(then->request);
        if (now->status != then->answer->status || !is_replay(now) ||
            !still_says(now->json, then->answer->json))
            answer_fail(now, "expected a replay of %d %s", then->answer->status,
                        then->answer->body);
    }
}
