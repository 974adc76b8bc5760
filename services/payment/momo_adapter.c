/* MTN MoMo: Collections to charge and Disbursements to refund. The attempt's id is the
 * X-Reference-Id, so a second request is refused with 409 and a query needs no answer to the first.
 */
#include "api/values.h"
#include "base/settings.h"
#include "base/times.h"
#include "payment/adapter.h"
#include "providers/requirements.h"

#define TOKEN_MARGIN (60 * SECOND)

static bool is_signing_in(const struct provider_call *call)
{
    return call->access_token == NULL;
}

static struct id holder_of(struct provider_call *call)
{
    const struct credentials *given = &call->credentials;
    const char *all = call_printf(call, "%s %s %s %s", given->environment, given->api_user,
                                  given->api_key, given->subscription_key);
    return id_digest(all, strlen(all));
}

static const char *order(struct provider_call *call)
{
    /* The notes never hold users' text, since MoMo answers 400 to an apostrophe or an ampersand. */
    g_autoptr(json_t) body = json_pack(
        "{ss ss ss ss ss}", "amount", decimal_trimmed(call->amount, call->currency_digits).text,
        "currency", call->currency, "externalId", id_text(call->attempt_id).text, "payerMessage",
        call->refund ? "Refund of a bill payment" : "Bill payment", "payeeNote",
        id_text(call->payment_id).text);
    if (call->refund)
        json_object_set_new(body, "referenceIdToRefund",
                            json_string(id_text(call->charge_id).text));
    else
        json_object_set_new(body, "payer",
                            json_pack("{ss ss}", "partyIdType", "MSISDN", "partyId",
                                      msisdn_of(call->payer_phone).digits));
    char *text = json_dumps(body, JSON_COMPACT);
    const char *kept = arena_text(call->arena, text);
    free(text);
    return kept;
}

static struct http_request build_request(struct provider_call *call)
{
    const struct credentials *credentials = &call->credentials;
    bool sandbox = g_str_equal(credentials->environment, "sandbox");
    const char *product = call_printf(
        call, "%s/%s", setting_text(sandbox ? SETTING_MOMO_SANDBOX_URL : SETTING_MOMO_URL),
        call->refund ? "disbursement" : "collection");
    const char *subscription =
        call_printf(call, "Ocp-Apim-Subscription-Key: %s", credentials->subscription_key);
    if (call->access_token == NULL && g_get_monotonic_time() < call->session->expires_at &&
        id_equal(call->session->holder, holder_of(call)))
        call->access_token = arena_text(call->arena, call->session->token);
    if (is_signing_in(call))
        return (struct http_request){.url = call_printf(call, "%s/token/", product),
                                     .headers = CALL_HEADERS(call, subscription, "Content-Type:"),
                                     .body = "",
                                     .user = credentials->api_user,
                                     .password = credentials->api_key};

    const char *orders_url =
        call_printf(call, "%s/v1_0/%s", product, call->refund ? "refund" : "requesttopay");
    const char *bearer = call_printf(call, "Authorization: Bearer %s", call->access_token);
    const char *target = call_printf(call, "X-Target-Environment: %s", credentials->environment);
    struct id_text reference = id_text(call->attempt_id);
    if (call->step != STEP_SUBMIT)
        return (struct http_request){.url = call_printf(call, "%s/%s", orders_url, reference.text),
                                     .headers = CALL_HEADERS(call, subscription, bearer, target)};
    const char *named = call_printf(call, "X-Reference-Id: %s", reference.text);
    const char *callback =
        call->notice_url == NULL ? NULL : call_printf(call, "X-Callback-Url: %s", call->notice_url);
    return (struct http_request){
        .url = orders_url,
        .headers = CALL_HEADERS(call, subscription, bearer, target, named,
                                "Content-Type: application/json", callback),
        .body = order(call),
    };
}

static void read_token(struct provider_call *call, int status, const json_t *body,
                       struct report *report)
{
    const char *token = json_text_at(body, "access_token");
    if (status != 200 || token == NULL || strpbrk(token, "\r\n") != NULL) {
        report->finding = status / 100 == 4 && status != 429 ? FOUND_REJECTED : FOUND_NOT_SENT;
        report->detail = call_printf(call, "sign-in: HTTP %d", status);
        return;
    }
    double lifetime_s = CLAMP(json_number_value(json_value_at(body, "expires_in")), 0, 86400);
    g_free(call->session->token);
    call->session->token = g_strdup(token);
    call->session->holder = holder_of(call);
    call->session->expires_at =
        g_get_monotonic_time() + (int64_t)lifetime_s * SECOND - TOKEN_MARGIN;
    call->access_token = arena_text(call->arena, token);
    call->signed_in_now = true;
}

/* Any status but the two final ones leaves it open. */
static void read_status(const json_t *body, struct report *report)
{
    const char *status = json_text_at(body, "status");
    const char *reason = json_text_at(
        body, json_is_object(json_value_at(body, "reason")) ? "reason.code" : "reason");
    report->detail = reason != NULL ? reason : status;
    report->finding = status == NULL                      ? FOUND_NO_ANSWER
                      : g_str_equal(status, "SUCCESSFUL") ? FOUND_SUCCEEDED
                      : g_str_equal(status, "FAILED")     ? FOUND_DECLINED
                                                          : FOUND_PENDING;
    report->reference = json_text_at(body, "financialTransactionId");
    report->amount = json_text_at(body, "amount");
    report->currency = json_text_at(body, "currency");
}

static enum finding finding_of(const struct provider_call *call, int status, const char *code)
{
    /* MoMo answers 500 to these mistakes of ours, but they mean that the order was not taken. */
    static const char *const mistakes[] = {"INVALID_CURRENCY", "INVALID_CALLBACK_URL_HOST",
                                           "NOT_ALLOWED",      "NOT_ALLOWED_TARGET_ENVIRONMENT",
                                           "PAYER_NOT_FOUND",  NULL};
    if (call->step == STEP_SUBMIT && (status == 202 || status == 409))
        return FOUND_PENDING;
    if (call->step != STEP_SUBMIT && status == 404 && g_strcmp0(code, "RESOURCE_NOT_FOUND") == 0)
        return FOUND_UNSUBMITTED;
    if (status == 429 ||
        (status == 401 && !call->signed_in_now)) /* the token may just have run out */
        return FOUND_NOT_SENT;
    bool refused =
        (status / 100 == 4 && status != 408) || (code != NULL && g_strv_contains(mistakes, code));
    return refused ? FOUND_REJECTED : FOUND_NO_ANSWER;
}

static void read_response(struct provider_call *call, const struct http_response *response,
                          const json_t *body, struct report *report)
{
    if (is_signing_in(call)) {
        read_token(call, response->status, body, report);
    } else if (call->step != STEP_SUBMIT && response->status == 200) {
        read_status(body, report);
    } else {
        const char *code = json_text_at(body, "code");
        report->finding = finding_of(call, response->status, code);
        report->detail = code != NULL ? code : report->detail;
        if (response->status == 401)
            call->session->expires_at = 0;
    }
}

const struct adapter momo_adapter = {build_request, read_response, is_signing_in};
