#include "providers/stripe.h"

#include "base/secrets.h"
#include "base/times.h"
#include "providers/requirements.h"

#include <openssl/crypto.h>

#define SIGNATURE_WINDOW (300 * SECOND)

static bool says(const json_t *json, const char *path, const char *text)
{
    return g_strcmp0(json_text_at(json, path), text) == 0;
}

static enum finding finding_of(const json_t *object, bool refund)
{
    /* An intent has no failed status: after a decline it can be confirmed again until cancelled. */
    static const struct {
        const char *status;
        enum finding of_intent, of_refund;
    } statuses[] = {
        {"succeeded", FOUND_SUCCEEDED, FOUND_SUCCEEDED},
        {"canceled", FOUND_DECLINED, FOUND_DECLINED},
        {"failed", FOUND_NO_ANSWER, FOUND_DECLINED},
        {"processing", FOUND_PENDING, FOUND_PENDING},
        {"pending", FOUND_PENDING, FOUND_PENDING},
        {"requires_confirmation", FOUND_UNSUBMITTED, FOUND_NO_ANSWER},
        {"requires_payment_method", FOUND_STALLED, FOUND_NO_ANSWER},
        {"requires_action", FOUND_STALLED, FOUND_PENDING},
        {"requires_capture", FOUND_STALLED, FOUND_NO_ANSWER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        if (says(object, "status", statuses[i].status))
            return refund ? statuses[i].of_refund : statuses[i].of_intent;
    return FOUND_NO_ANSWER;
}

static const char *reason_of(const json_t *object)
{
    static const char *const paths[] = {"last_payment_error.decline_code",
                                        "last_payment_error.code", "failure_reason", "status"};
    const char *reason = NULL;
    for (size_t i = 0; reason == NULL && i < G_N_ELEMENTS(paths); i++)
        reason = json_text_at(object, paths[i]);
    return reason;
}

static void read_amount(struct arena *arena, const json_t *object, struct report *report)
{
    const json_t *received = json_value_at(object, "amount_received");
    const json_t *units = received != NULL ? received : json_value_at(object, "amount");
    const char *currency = json_text_at(object, "currency");
    if (currency == NULL || !json_is_integer(units))
        return;
    g_autofree char *code = g_ascii_strup(currency, -1);
    report->currency = arena_text(arena, code);
    report->amount =
        arena_text(arena, decimal_trimmed(json_integer_value(units), stripe_digits(code)).text);
}

void stripe_read_object(struct arena *arena, const json_t *object, struct report *report)
{
    bool refund = says(object, "object", "refund");
    report->reference = json_text_at(object, "id");
    report->detail = reason_of(object);
    bool known = report->reference != NULL && (refund || says(object, "object", "payment_intent"));
    report->finding = known ? finding_of(object, refund) : FOUND_NO_ANSWER;
    read_amount(arena, object, report);
}

/* Notices repeat and come in any order, so only a final status is taken from one as it stands. */
static enum finding finding_of_notice(const json_t *event, struct id station_id,
                                      const struct report *report)
{
    const json_t *object = json_value_at(event, "data.object");
    struct id its_station = json_id_at(object, "metadata.sanad_station");
    bool final = report->finding == FOUND_SUCCEEDED || report->finding == FOUND_DECLINED;
    if (id_is_set(its_station) && !id_equal(its_station, station_id)) /* a shared Stripe account */
        return FOUND_IRRELEVANT;
    if (says(event, "type", "charge.dispute.created"))
        return FOUND_UNEXPECTED;
    if (!says(object, "object", "payment_intent") && !says(object, "object", "refund"))
        return FOUND_IRRELEVANT;
    if (!id_is_set(report->attempt_id))
        return report->finding == FOUND_SUCCEEDED ? FOUND_SUCCEEDED : FOUND_IRRELEVANT;
    return final ? report->finding : FOUND_HINT;
}

void stripe_read_notice(struct arena *arena, const json_t *event, struct id station_id,
                        struct report *report)
{
    const json_t *object = json_value_at(event, "data.object");
    stripe_read_object(arena, object, report);
    report->notice = json_text_at(event, "id");
    report->attempt_id = json_id_at(object, "metadata.sanad_attempt");
    report->finding = finding_of_notice(event, station_id, report);
    if (report->finding != FOUND_DECLINED)
        report->detail = json_text_at(event, "type");
}

bool stripe_signature_holds(const char *header, ProtobufCBinaryData body, const char *secret,
                            int64_t now)
{
    g_auto(GStrv) parts = g_strsplit(header, ",", 0);
    int64_t signed_at = 0;
    for (char **part = parts; *part != NULL; part++)
        if (g_str_has_prefix(g_strstrip(*part), "t="))
            g_ascii_string_to_signed(*part + strlen("t="), 10, 1, LAST_INSTANT / SECOND, &signed_at,
                                     NULL);
    if (signed_at == 0 || ABS(now - signed_at * SECOND) > SIGNATURE_WINDOW)
        return false;

    g_autoptr(GString) message = g_string_new(decimal_fixed(signed_at, 0).text);
    g_string_append_len(g_string_append_c(message, '.'), (const char *)body.data, (gssize)body.len);
    /* The key is the whole secret as text, "whsec_" and all. */
    struct digest_text expected =
        digest_text(hmac_sha256(secret, strlen(secret), message->str, message->len).bytes);
    bool holds = false;
    for (char **part = parts; *part != NULL; part++)
        holds |= g_str_has_prefix(*part, "v1=") &&
                 strlen(*part) == strlen("v1=") + strlen(expected.text) &&
                 CRYPTO_memcmp(*part + strlen("v1="), expected.text, strlen(expected.text)) == 0;
    return holds;
}
