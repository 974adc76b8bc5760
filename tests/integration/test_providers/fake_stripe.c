/* PaymentIntents and Refunds. Under an idempotency key the first answer is saved and replayed, even
 * a 500, and other parameters are an error. */
#include "fake_parts.h"

#include <stdio.h>

static json_t *saved; /* by key: the request, and its answer */

static json_t *form_in(const char *encoded)
{
    json_t *form = json_object();
    GUriParamsIter each;
    g_uri_params_iter_init(&each, encoded, -1, "&", G_URI_PARAMS_WWW_FORM);
    for (char *name, *value; g_uri_params_iter_next(&each, &name, &value, NULL);) {
        json_object_set_new(form, name, json_string(value));
        g_free(name);
        g_free(value);
    }
    return form;
}

static bool is_post(const struct fake_request *request)
{
    return g_str_equal(request->method, "POST");
}

static json_t *parameters_of(const struct fake_request *request)
{
    const char *query = strchr(request->path, '?');
    return form_in(query != NULL ? query + 1 : request->body);
}

static struct order *intent_of(const struct fake_request *request, const json_t *form)
{
    char id[32];
    bool in_path = sscanf(request->path, "/v1/payment_intents/%31[^/]", id) == 1;
    return order_named(in_path ? id : text_in(form, "payment_intent"));
}

static struct payer *identify(const struct fake_request *request, const char **step)
{
    json_auto_t *form = parameters_of(request);
    const struct order *intent = intent_of(request, form);
    *step = intent == NULL                               ? "prepare"
            : !is_post(request)                          ? "query"
            : g_str_has_suffix(request->path, "/cancel") ? "cancel"
                                                         : "submit";
    return intent != NULL ? intent->payer : payer_named(text_in(form, "payment_method"));
}

static json_t *metadata_of(const struct order *order)
{
    json_t *metadata = json_object();
    for (void *each = json_object_iter(order->fields); each != NULL;
         each = json_object_iter_next(order->fields, each)) {
        char name[41];
        if (sscanf(json_object_iter_key(each), "metadata[%40[^]]", name) == 1)
            json_object_set_new(metadata, name, json_deep_copy(json_object_iter_value(each)));
    }
    return metadata;
}

json_t *stripe_object(const struct order *order)
{
    static const char *const of_intent[] = {"requires_confirmation", "processing", "succeeded",
                                            "requires_payment_method", "canceled"};
    static const char *const of_refund[] = {"", "pending", "succeeded", "failed", "canceled"};
    bool refund = order->refunds != NULL;
    const json_t *terms = (refund ? order->refunds : order)->fields;
    json_int_t amount = g_ascii_strtoll(text_in(terms, "amount"), NULL, 10);
    json_t *object =
        json_pack("{ss ss ss sI ss so}", "id", order->reference, "object",
                  refund ? "refund" : "payment_intent", "status",
                  (refund ? of_refund : of_intent)[order->state], "amount", amount, "currency",
                  text_in(terms, "currency"), "metadata", metadata_of(order));
    json_int_t received = order->state == ORDER_PAID ? amount - 100LL * order->payer->shortfall : 0;
    if (!refund)
        json_object_set_new(object, "amount_received", json_integer(received));
    if (!refund && order->state == ORDER_DECLINED)
        json_object_set_new(
            object, "last_payment_error",
            json_pack("{ss ss}", "code", "card_declined", "decline_code", "insufficient_funds"));
    return object;
}

static struct reply success(json_t *body)
{
    return (struct reply){200, body, NULL};
}

static struct reply error(int status, const char *type, const char *code, const char *message)
{
    return (struct reply){
        status,
        json_pack("{s{ss ss* ss*}}", "error", "type", type, "code", code, "message", message),
        NULL};
}

static struct reply invalid(const char *code)
{
    return error(400, "invalid_request_error", code, NULL);
}

static bool has_only(const struct fake_request *request, json_t *form, const char *const *names)
{
    for (void *each = json_object_iter(form); each != NULL;
         each = json_object_iter_next(form, each))
        if (!g_str_has_prefix(json_object_iter_key(each), "metadata[") &&
            !g_strv_contains(names, json_object_iter_key(each)))
            return demand(false, request, "only known parameters");
    return true;
}

static bool is_made_of(const char *text, const char *characters)
{
    return *text != '\0' && text[strspn(text, characters)] == '\0';
}

static struct reply create(const struct fake_request *request, json_t *form)
{
    static const char *const names[] = {
        "amount", "currency", "customer", "payment_method", "payment_method_types[]", NULL};
    struct payer *payer = payer_named(text_in(form, "payment_method"));
    if (!has_only(request, form, names) ||
        !demand(is_made_of(text_in(form, "amount"), G_CSET_DIGITS), request, "a whole amount") ||
        !demand(is_made_of(text_in(form, "currency"), G_CSET_a_2_z), request,
                "a lower-case currency"))
        return invalid("parameter_invalid");
    if (payer == NULL)
        return invalid("resource_missing");
    return success(stripe_object(order_new(
        (struct order){.fake = STRIPE, .payer = payer, .fields = json_incref(form)}, NULL)));
}

/* A declined intent can be confirmed again, as the real one can. */
static struct reply confirm_or_cancel(const struct fake_request *request, struct order *intent)
{
    if (intent->state != ORDER_CREATED && intent->state != ORDER_DECLINED)
        return invalid("payment_intent_unexpected_state");
    if (g_str_has_suffix(request->path, "/cancel"))
        intent->state = ORDER_CANCELLED;
    else if (demand(g_str_has_suffix(request->path, "/confirm"), request, "a known action"))
        order_place(intent);
    if (intent->state != ORDER_DECLINED)
        return success(stripe_object(intent));
    return (struct reply){402,
                          json_pack("{s{ss ss ss so}}", "error", "type", "card_error", "code",
                                    "card_declined", "decline_code", "insufficient_funds",
                                    "payment_intent", stripe_object(intent)),
                          NULL};
}

static struct reply list_refunds(const struct order *intent)
{
    json_t *data = json_array();
    const GPtrArray *orders = orders_of(intent->payer);
    for (unsigned i = 0; i < orders->len; i++)
        if (((struct order *)orders->pdata[i])->refunds == intent)
            json_array_insert_new(data, 0, stripe_object(orders->pdata[i]));
    return success(json_pack("{ss so sb}", "object", "list", "data", data, "has_more", false));
}

/* A second refund is let through, as if the first were partial, so that it shows in the count. */
static struct reply refund(const struct fake_request *request, json_t *form,
                           const struct order *intent)
{
    if (!has_only(request, form, (const char *[]){"payment_intent", "amount", "reason", NULL}) ||
        intent->state != ORDER_PAID)
        return invalid("charge_not_refundable");
    struct order *order = order_new(
        (struct order){
            .fake = STRIPE, .payer = intent->payer, .refunds = intent, .fields = json_incref(form)},
        NULL);
    order_place(order);
    return success(stripe_object(order));
}

static struct reply execute(const struct fake_request *request)
{
    json_auto_t *form = parameters_of(request);
    struct order *intent = intent_of(request, form);
    if (is_post(request) && g_str_equal(request->path, "/v1/payment_intents"))
        return create(request, form);
    demand(intent != NULL, request, "a known intent");
    if (intent == NULL)
        return error(404, "invalid_request_error", "resource_missing", NULL);
    if (g_str_has_prefix(request->path, "/v1/refunds"))
        return is_post(request) ? refund(request, form, intent) : list_refunds(intent);
    return is_post(request) ? confirm_or_cancel(request, intent) : success(stripe_object(intent));
}

static void save(const struct fake_request *request, struct reply reply)
{
    const char *key = request_header(request, "Idempotency-Key");
    if (saved == NULL)
        saved = json_object();
    if (*key != '\0' && (reply.status == 200 || reply.status == 402 || reply.status == 500))
        json_object_set_new(saved, key,
                            json_pack("{ss ss si so*}", "path", request->path, "parameters",
                                      request->body, "status", reply.status, "body",
                                      json_deep_copy(reply.body)));
}

static struct reply replay(const struct fake_request *request, const json_t *first)
{
    if (!demand(g_str_equal(text_in(first, "path"), request->path) &&
                    g_str_equal(text_in(first, "parameters"), request->body),
                request, "the same parameters under the same key"))
        return error(400, "idempotency_error", NULL, NULL);
    return (struct reply){(int)json_integer_value(json_object_get(first, "status")),
                          json_deep_copy(json_object_get(first, "body")),
                          "Idempotent-Replayed: true"};
}

static struct reply serve(const struct fake_request *request)
{
    const char *authorization = request_header(request, "Authorization");
    const char *key = request_header(request, "Idempotency-Key");
    if (!g_str_equal(authorization, "Bearer " STRIPE_KEY)) /* the message quotes the key */
        return error(401, "invalid_request_error", NULL, authorization);
    demand(*request_header(request, "Stripe-Version") != '\0', request, "Stripe-Version");
    demand(!is_post(request) || g_str_equal(request_header(request, "Content-Type"),
                                            "application/x-www-form-urlencoded"),
           request, "a form");
    demand(!is_post(request) || g_str_has_suffix(request->path, "/cancel") || *key != '\0', request,
           "an Idempotency-Key");
    if (json_object_get(saved, key) != NULL)
        return replay(request, json_object_get(saved, key));
    struct reply reply = execute(request);
    save(request, reply);
    return reply;
}

static json_t *event(const struct order *order)
{
    static const char *const of_intent[] = {
        "payment_intent.created", "payment_intent.processing", "payment_intent.succeeded",
        "payment_intent.payment_failed", "payment_intent.canceled"};
    return json_pack("{so ss ss s{so}}", "id",
                     json_sprintf("evt_%s_%d", order->reference, order->state), "object", "event",
                     "type", order->refunds != NULL ? "refund.updated" : of_intent[order->state],
                     "data", "object", stripe_object(order));
}

char *stripe_sign(const char *body, const char *secret, int64_t age_s)
{
    int64_t time = g_get_real_time() / G_USEC_PER_SEC - age_s;
    g_autofree char *payload = g_strdup_printf("%" G_GINT64_FORMAT ".%s", time, body);
    g_autofree char *mac = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)secret,
                                                     strlen(secret), payload, -1);
    return g_strdup_printf("t=%" G_GINT64_FORMAT ",v1=%s", time, mac);
}

const struct fake_api stripe_api = {identify, serve, save, event};
