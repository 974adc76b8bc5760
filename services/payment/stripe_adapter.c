/* Stripe PaymentIntents. An intent is made unconfirmed and confirmed under a second key, so that
 * recovery is a GET by id, which depends on neither search nor the lifetime of a key. */
#include "base/settings.h"
#include "payment/adapter.h"
#include "providers/requirements.h"
#include "providers/stripe.h"

#define API_VERSION "2026-07-29.dahlia"

static const char *escaped(struct provider_call *call, const char *text)
{
    g_autofree char *safe = g_uri_escape_string(text == NULL ? "" : text, NULL, FALSE);
    return arena_text(call->arena, safe);
}

static const char *metadata(struct provider_call *call)
{
    return call_printf(
        call, "metadata[sanad_station]=%s&metadata[sanad_payment]=%s&metadata[sanad_attempt]=%s",
        id_text(call->station_id).text, id_text(call->payment_id).text,
        id_text(call->attempt_id).text);
}

static const char *new_intent(struct provider_call *call)
{
    int64_t units = 0;
    stripe_amount(call->currency, call->currency_digits, call->amount, &units);
    g_autofree char *currency = g_ascii_strdown(call->currency, -1);
    return call_printf(
        call, "amount=%s&currency=%s&payment_method_types[]=card&payment_method=%s%s%s&%s",
        decimal_fixed(units, 0).text, currency, escaped(call, call->payment_method),
        call->customer == NULL ? "" : "&customer=", escaped(call, call->customer), metadata(call));
}

static struct http_request build_request(struct provider_call *call)
{
    const char *intent = escaped(call, call->charge_reference);
    const char *path = NULL;
    const char *body = NULL;
    if (call->refund && call->step == STEP_SUBMIT) {
        path = "refunds";
        body = call_printf(call, "payment_intent=%s&%s", intent, metadata(call));
    } else if (call->refund) {
        path = call_printf(call, "refunds?payment_intent=%s&limit=100", intent);
    } else if (call->step == STEP_PREPARE) {
        path = "payment_intents";
        body = new_intent(call);
    } else if (call->step == STEP_QUERY) {
        path = call_printf(call, "payment_intents/%s", intent);
    } else {
        path = call_printf(call, "payment_intents/%s/%s", intent,
                           call->step == STEP_SUBMIT ? "confirm" : "cancel");
        body = "";
    }
    /* Cancelling twice is harmless, and a key would only replay its first failure. */
    const char *key =
        body == NULL || call->step == STEP_CANCEL
            ? NULL
            : call_printf(call, "Idempotency-Key: %s:%s", id_text(call->attempt_id).text,
                          label_name(&provider_step_labels, call->step));
    const char *authorization =
        call_printf(call, "Authorization: Bearer %s", call->credentials.secret_key);
    return (struct http_request){
        .url = call_printf(call, "%s/v1/%s", setting_text(SETTING_STRIPE_URL), path),
        .headers = CALL_HEADERS(call, authorization, "Stripe-Version: " API_VERSION, key),
        .body = body,
    };
}

static void read_refunds(struct provider_call *call, const json_t *list, struct report *report)
{
    const json_t *refunds = json_value_at(list, "data");
    report->finding = json_is_array(refunds) ? FOUND_UNSUBMITTED : FOUND_NO_ANSWER;
    for (size_t i = 0; i < json_array_size(refunds); i++)
        if (id_equal(json_id_at(json_array_get(refunds, i), "metadata.sanad_attempt"),
                     call->attempt_id))
            stripe_read_object(call->arena, json_array_get(refunds, i), report);
}

/* These say that the object is not as we thought, so an earlier request may have had its effect. */
static bool calls_for_a_query(const json_t *error)
{
    static const char *const codes[] = {"payment_intent_unexpected_state",
                                        "charge_already_refunded", "idempotency_key_in_use", NULL};
    const char *code = json_text_at(error, "code");
    return (code != NULL && g_strv_contains(codes, code)) ||
           g_strcmp0(json_text_at(error, "type"), "idempotency_error") == 0;
}

static enum finding finding_of_error(const struct provider_call *call, int status,
                                     const json_t *error, const char *should_retry)
{
    if (status == 429)
        return FOUND_NOT_SENT;
    if (status / 100 != 4 || status == 409 || error == NULL || calls_for_a_query(error) ||
        g_strcmp0(should_retry, "true") == 0)
        return FOUND_NO_ANSWER; /* Stripe may complete the charge even after a 500 */
    return status == 402 && call->step == STEP_SUBMIT && !call->refund ? FOUND_STALLED
                                                                       : FOUND_REJECTED;
}

static void read_response(struct provider_call *call, const struct http_response *response,
                          const json_t *body, struct report *report)
{
    if (response->status / 100 == 2) {
        if (call->refund && call->step == STEP_QUERY)
            read_refunds(call, body, report);
        else
            stripe_read_object(call->arena, body, report);
        return;
    }
    const json_t *error = json_value_at(body, "error");
    const char *should_retry = http_header(response, "Stripe-Should-Retry");
    report->finding = finding_of_error(call, response->status, error, should_retry);
    report->never_resend = call->step <= STEP_SUBMIT && g_strcmp0(should_retry, "false") == 0;
    /* The error's message is left out, since it can quote part of the secret key. */
    static const char *const reasons[] = {"type", "code", "decline_code"};
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (json_text_at(error, reasons[i]) != NULL)
            report->detail = json_text_at(error, reasons[i]);
}

const struct adapter stripe_adapter = {build_request, read_response, NULL};
