#include "sale.h"

#define OPEN "('received', 'processing', 'outcome_unknown')"

bool has_calls_to_come(const struct station *station)
{
    return sql_finds(
        "SELECT FROM provider_attempts WHERE station = %d AND next_call_at IS NOT NULL",
        station->number);
}

/* Under the station's lock, as a worker would. */
static void change_attempts(const struct station *station, const char *change)
{
    PGconn *holder = hold_station(station);
    sql("UPDATE provider_attempts %s AND station = %d", change, station->number);
    let_go(holder);
}

static void wind_up(const struct station *station)
{
    change_attempts(station, "SET deadline = now(), escalate_at = now(), next_call_at = now() "
                             "WHERE state IN " OPEN);
    for (char **id = lines_of(sql("SELECT payment_id FROM provider_attempts WHERE station = %d AND "
                                  "state = 'outcome_unknown'",
                                  station->number));
         *id != NULL; id++)
        post(station->manager, text("/v1/provider-payments/%s/decide", *id),
             "{'outcome':'failed','reason':'The story is over'}");
    change_attempts(station, "SET next_call_at = NULL WHERE state NOT IN " OPEN);
}

/* No call may be left for a later worker to make, even by a story that failed. */
static void close_shop(void *shop)
{
    const struct station *station = ((struct shop *)shop)->station;
    const char *faults = keep(fakes_reset(), g_free);
    eventually(!has_calls_to_come(station) || (wind_up(station), false));
    assert_string_equal(faults, "");
    assert_books_sound(station);
}

const struct answer *change_account(const struct shop *shop, enum fake fake, const char *fields)
{
    return assert_applied(post(shop->station->manager, "/v1/provider-accounts",
                               "{'provider':'%s'%s}", provider_names[fake], fields));
}

const struct shop *new_shop(const char *policy)
{
    struct shop *shop = keep_new(struct shop, 1);
    shop->station = new_station();
    keep(shop, close_shop);
    for (enum fake fake = 0; fake < FAKES; fake++)
        shop->notice_paths[fake] =
            field(change_account(shop, fake, text("%s%s", fake_credentials[fake], policy)),
                  "notice_path");
    return shop;
}

struct request request_for(const struct sale *sale, const char *fields)
{
    return prepare(sale->station->collector, "/v1/provider-payments",
                   "{'subscriber_id':'%s','amount':400,'provider':'%s','payment_method':'%s',"
                   "'payer_phone':'+%s'%s}",
                   sale->subscriber, provider_names[sale->fake], sale->payer->method,
                   sale->payer->phone, fields);
}

struct sale *sale_at(const struct shop *shop, enum fake fake)
{
    struct sale *sale = keep_new(struct sale, 1);
    *sale = (struct sale){shop, shop->station, fake, new_payer(),
                          .subscriber = given_subscriber(shop->station, 1000)};
    sale->request = request_for(sale, "");
    return sale;
}

struct sale *new_sale(enum fake fake, const char *policy)
{
    return sale_at(new_shop(policy), fake);
}

struct sale *begin(struct sale *sale)
{
    sale->id = assert_applied(ask_until_settled(sale->request))->key;
    return sale;
}

struct sale *paid_sale(enum fake fake, const char *policy)
{
    struct sale *sale = begin(new_sale(fake, policy));
    await_state(sale, "succeeded");
    forget_calls(sale->payer);
    return sale;
}

struct sale *unknown_sale(struct sale *sale)
{
    BEFALL(sale->payer, "submit", .cut = AFTER_COMMITTING);
    BEFALL(sale->payer, "query", ALWAYS, .status = 403, .body = "{\"error\":{}}");
    await_state(begin(sale), "outcome_unknown");
    return sale;
}

const struct answer *status_of(const struct sale *sale)
{
    return get(sale->station->manager, "/v1/provider-payments/%s", sale->id);
}

const struct answer *refund(const struct sale *sale)
{
    return post(sale->station->manager, text("/v1/provider-payments/%s/refund", sale->id),
                "{'reason':'Paid by mistake'}");
}

const struct answer *decide(const struct sale *sale, const char *outcome)
{
    return post(sale->station->manager, text("/v1/provider-payments/%s/decide", sale->id),
                "{'outcome':'%s','reason':'I rang them'}", outcome);
}

const char *attempt_of(const struct sale *sale)
{
    return sql("SELECT attempt_id FROM provider_payments WHERE station = %d AND id = '%s'",
               sale->station->number, sale->id);
}

void hasten(const struct sale *sale)
{
    change_attempts(
        sale->station,
        text("SET next_call_at = now() WHERE next_call_at > now() AND payment_id = '%s'",
             sale->id));
}

const char *review_of(const struct station *station)
{
    const struct answer *page = assert_status(get(station->manager, "/v1/review"), 200);
    const char *codes = "";
    for (size_t i = 0; i < json_array_size(json_at(page->json, "items")); i++)
        codes = text("%s%s%s", codes, i > 0 ? " " : "", field(page, text("items.%zu.code", i)));
    return codes;
}

struct request statement_of(const struct station *station, const char *provider, const char *lines)
{
    return with_header(
        prepare(station->manager, "/v1/statements",
                "{'provider':'%s','from':'2020-01-01','until':'2090-01-01','lines':[%s]}", provider,
                lines),
        "Prefer: wait=30");
}

static const char *evidence_of(const struct sale *sale)
{
    return text("provider_evidence e JOIN provider_attempts a ON (a.station, a.id) = "
                "(e.station, e.attempt_id) WHERE a.station = %d AND a.payment_id = '%s'",
                sale->station->number, sale->id);
}

int64_t findings_of(const struct sale *sale, const char *finding)
{
    return sql_number("SELECT count(*) FROM %s AND finding = '%s'", evidence_of(sale), finding);
}

const struct answer *(await_field)(const struct sale *sale, const char *path, const char *value)
{
    for (int64_t since_us = g_get_monotonic_time();;) {
        const struct answer *status = status_of(sale);
        if (g_strcmp0(field(status, path), value) == 0)
            return status;
        wait_a_moment(since_us, text("%s is %s in %s, after: %s", path, value, status->body,
                                     calls_of(sale->payer)));
    }
}

void(assert_ends)(const struct sale *sale, const char *state, int charges, int refunds)
{
    const struct payer *payer = sale->payer;
    (await_field)(sale, "state", state);
    const char *found =
        text("%d charges, %d refunds, entries %s", payer->charges[STRIPE] + payer->charges[MOMO],
             payer->refunds,
             sql("SELECT count(*) FILTER (WHERE kind = 'payment'), count(*) FILTER (WHERE kind = "
                 "'reversal') FROM ledger WHERE station = %d AND subscriber_id = '%s'",
                 sale->station->number, sale->subscriber));
    const char *expected =
        text("%d charges, %d refunds, entries %d|%d", charges, refunds, charges, refunds);
    if (!g_str_equal(found, expected))
        story_fail("%s: %s, not %s, after: %s", provider_names[sale->fake], found, expected,
                   calls_of(sale->payer));
    (assert_balance)(sale->station, sale->subscriber,
                     text("%d.00", 1000 - 400 * (charges - refunds)));
}

void(assert_unposted)(const struct sale *sale, const char *state)
{
    (assert_field)(status_of(sale), "state", state);
    if (sale->payer->charges[sale->fake] != 1)
        story_fail("%d charges, not 1", sale->payer->charges[sale->fake]);
    (assert_balance)(sale->station, sale->subscriber, "1000.00");
}

const char *stripe_event(const char *type, json_t *object, const char *changes)
{
    json_auto_t *changed = json_deep_copy(object);
    json_object_update_new(changed, json_loads(json("{%s}", changes), 0, NULL));
    json_auto_t *event = json_pack("{ss ss ss s{sO}}", "id", text("evt_%s", new_key()), "object",
                                   "event", "type", type, "data", "object", changed);
    return keep(json_dumps(event, JSON_INDENT(2)), free);
}

const char *stripe_signature(const char *body, const char *secret, int64_t age_s)
{
    return keep(stripe_sign(body, secret, age_s), g_free);
}

struct request signed_notice(const struct shop *shop, const char *body, const char *signature)
{
    return (struct request){.path = shop->notice_paths[STRIPE],
                            .body = body,
                            .headers = {text("Stripe-Signature: %s", signature)}};
}

void notify(const struct shop *shop, const char *event)
{
    assert_status(ask(signed_notice(shop, event, stripe_signature(event, NOTICE_SECRET, 0))), 200);
}

/* A station's notices are applied in order, and only this one's receipt has no attempt's state. */
void await_notices(const struct shop *shop)
{
    const char *count = text("SELECT count(*) FROM receipts r WHERE station = %d AND operation = "
                             "'provider.notice' AND code IS NULL AND NOT EXISTS (SELECT FROM "
                             "provider_evidence WHERE station = r.station AND key = r.id)",
                             shop->station->number);
    int64_t before = sql_number("%s", count);
    notify(shop, json("{'id':'evt_%s','type':'ping'}", new_key()));
    eventually(sql_number("%s", count) > before);
}
