/* Collections' requesttopay and Disbursements' refund, each with its own subscription key and
 * tokens. A reference id that has been used is a 409. */
#include "fake_parts.h"

static atomic_int token_generation;

void momo_expire_tokens(void)
{
    token_generation++;
}

static bool is_refund(const struct fake_request *request)
{
    return g_str_has_prefix(request->path, "/disbursement/");
}

static const struct order *order_in_path(const struct fake_request *request)
{
    return order_named(strrchr(request->path, '/') + 1);
}

static struct payer *payer_in(const json_t *body)
{
    const struct order *charge = order_named(text_in(body, "referenceIdToRefund"));
    return charge != NULL ? charge->payer
                          : payer_named(text_in(json_object_get(body, "payer"), "partyId"));
}

static struct payer *identify(const struct fake_request *request, const char **step)
{
    static GHashTable *senders; /* by reference id, even of orders that were never taken */
    if (senders == NULL)
        senders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    *step = g_str_equal(request->method, "GET") ? "query" : "submit";
    if (g_str_equal(*step, "query"))
        return g_hash_table_lookup(senders, strrchr(request->path, '/') + 1);
    json_auto_t *body = json_loads(request->body, 0, NULL);
    g_hash_table_insert(senders, g_strdup(request_header(request, "X-Reference-Id")),
                        payer_in(body));
    return payer_in(body);
}

static struct reply error(int status, const char *code)
{
    return (struct reply){status, json_pack("{ss}", "code", code), NULL};
}

static struct reply sign_in(const struct fake_request *request, const char *token)
{
    static const char pair[] = MOMO_USER ":" MOMO_KEY;
    g_autofree char *encoded = g_base64_encode((const guchar *)pair, strlen(pair));
    g_autofree char *basic = g_strconcat("Basic ", encoded, NULL);
    demand(g_str_equal(request->method, "POST") && *request->body == '\0', request,
           "an empty POST");
    if (!g_str_equal(request_header(request, "Authorization"), basic))
        return error(401, "login_failed");
    return (struct reply){200,
                          json_pack("{ss ss si}", "access_token", token, "token_type",
                                    "access_token", "expires_in", 3600),
                          NULL};
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

static bool is_well_formed(const struct fake_request *request, const json_t *body)
{
    const char *id = request_header(request, "X-Reference-Id");
    return demand(g_uuid_string_is_valid(id) && id[14] == '4' && strchr("89ab", id[19]) != NULL,
                  request, "a version 4 UUID") &&
           demand(g_str_equal(request_header(request, "Content-Type"), "application/json"), request,
                  "JSON") &&
           demand(matches("^[0-9]+(\\.[0-9]+)?$", text_in(body, "amount")), request,
                  "an amount as a string") &&
           demand(g_str_has_prefix(request_header(request, "X-Callback-Url"),
                                   PUBLIC_URL "/v1/provider-notices/"),
                  request, "a callback on the registered host") &&
           demand(strlen(text_in(body, "currency")) == 3, request, "a currency") &&
           demand(strpbrk(request->body, "'&") == NULL, request, "plain notes") &&
           demand(is_refund(request) ||
                      g_str_equal(text_in(json_object_get(body, "payer"), "partyIdType"), "MSISDN"),
                  request, "an MSISDN");
}

static struct reply take_order(const struct fake_request *request)
{
    json_auto_t *body = json_loads(request->body, 0, NULL);
    const char *id = request_header(request, "X-Reference-Id");
    if (!is_well_formed(request, body))
        return error(400, "BAD_REQUEST");
    if (order_named(id) != NULL)
        return error(409, "RESOURCE_ALREADY_EXIST");
    if (payer_in(body) == NULL)
        return error(500, "PAYER_NOT_FOUND");
    order_place(
        order_new((struct order){.fake = MOMO,
                                 .payer = payer_in(body),
                                 .refunds = order_named(text_in(body, "referenceIdToRefund")),
                                 .fields = json_incref(body)},
                  id));
    return (struct reply){202, NULL, NULL};
}

static struct reply tell_status(const struct order *order)
{
    static const char *const statuses[] = {"", "PENDING", "SUCCESSFUL", "FAILED"};
    if (order == NULL)
        return error(404, "RESOURCE_NOT_FOUND");
    json_t *body = json_deep_copy(order->fields);
    json_object_set_new(body, "status", json_string(statuses[order->state]));
    if (order->state == ORDER_DECLINED)
        json_object_set_new(body, "reason", json_string("APPROVAL_REJECTED"));
    if (order->state == ORDER_PAID)
        json_object_set_new(body, "financialTransactionId", json_string(order->reference));
    if (order->payer->shortfall != 0)
        json_object_set_new(body, "amount",
                            json_sprintf("%ld", strtol(text_in(body, "amount"), NULL, 10) -
                                                    order->payer->shortfall));
    return (struct reply){200, body, NULL};
}

static struct reply serve(const struct fake_request *request)
{
    bool refund = is_refund(request);
    g_autofree char *bearer =
        g_strdup_printf("Bearer " MOMO_TOKEN_PREFIX "-%d-%d", refund, token_generation);
    if (!g_str_equal(request_header(request, "Ocp-Apim-Subscription-Key"),
                     refund ? MOMO_DISBURSEMENT_KEY : MOMO_COLLECTION_KEY))
        return error(401, "ACCESS_DENIED");
    if (g_str_equal(request->path, refund ? "/disbursement/token/" : "/collection/token/"))
        return sign_in(request, bearer + strlen("Bearer "));
    if (!g_str_equal(request_header(request, "Authorization"), bearer))
        return error(401, "TOKEN_EXPIRED");
    demand(g_str_has_prefix(request->path,
                            refund ? "/disbursement/v1_0/refund" : "/collection/v1_0/requesttopay"),
           request, "a known path");
    demand(*request_header(request, "X-Target-Environment") != '\0', request, "an environment");
    return g_str_equal(request->method, "GET") ? tell_status(order_in_path(request))
                                               : take_order(request);
}

static json_t *callback(const struct order *order)
{
    return tell_status(order).body;
}

const struct fake_api momo_api = {identify, serve, NULL, callback};
