#include "api/vocabulary.h"

#include "base/decimal.h"
#include "providers/labels.h"

#include <glib.h>

#define BILLION ((int64_t)1000000000)
#define MONEY(sign_) .type = TERM_MONEY, .sign = (sign_), .limit = MONEY_LIMIT
#define READING .type = TERM_DECIMAL, .scale = READING_SCALE, .limit = 1000 * BILLION
#define CONSUMPTION .type = TERM_DECIMAL, .scale = CONSUMPTION_SCALE

static const struct term vocabulary[] = {
    {"id", .type = TERM_ID},
    {"carried_into", .type = TERM_ID},
    {"corrects", .type = TERM_ID},
    {"invoice_id", .type = TERM_ID},
    {"member_id", .type = TERM_ID},
    {"meter_id", .type = TERM_ID},
    {"payment_id", .type = TERM_ID},
    {"replaces", .type = TERM_ID},
    {"subscriber_id", .type = TERM_ID},
    {"tariff_id", .type = TERM_ID},

    {"effective_from", .type = TERM_TIME},
    {"effective_until", .type = TERM_TIME},
    {"from", .type = TERM_TIME},
    {"occurred_at", .type = TERM_TIME},
    {"read_at", .type = TERM_TIME},
    {"received_at", .type = TERM_TIME},
    {"until", .type = TERM_TIME},

    {"allow_credit", .type = TERM_FLAG},
    {"archived", .type = TERM_FLAG},
    {"in_service", .type = TERM_FLAG},
    {"rollover", .type = TERM_FLAG},

    {"digits", .type = TERM_COUNT, .sign = POSITIVE, .limit = 13},
    {"limit", .type = TERM_COUNT, .sign = POSITIVE, .limit = BILLION},
    {"number", .type = TERM_COUNT, .sign = POSITIVE, .limit = 1000 * BILLION},
    {"voucher_number", .type = TERM_COUNT, .sign = POSITIVE, .limit = 1000 * BILLION},

    {"amount", MONEY(POSITIVE)},
    {"arrears", MONEY(SIGNED)},
    {"balance", MONEY(SIGNED)},
    {"cash_held", MONEY(SIGNED)},
    {"fixed_fee", MONEY(NOT_NEGATIVE)},
    {"opening_balance", MONEY(SIGNED)},
    {"remaining", MONEY(NOT_NEGATIVE)},
    {"total", MONEY(NOT_NEGATIVE)},

    {"final_reading", READING},
    {"initial_reading", READING},
    {"previous_reading", READING},
    {"reading", READING},
    {"up_to", READING, .sign = POSITIVE},
    {"consumption", CONSUMPTION},
    {"unbilled_consumption", CONSUMPTION},
    {"multiplier", TERM_DECIMAL, .scale = READING_SCALE, .sign = POSITIVE, .limit = 1000000},
    {"price_per_kwh", TERM_DECIMAL, .scale = PRICE_SCALE, .limit = BILLION},

    {"name", TERM_TEXT, .limit = 200},
    {"reason", TERM_TEXT, .limit = 500},
    {"resolution", .type = TERM_TEXT},
    {"state", .type = TERM_TEXT},
    {"status", .type = TERM_TEXT},

    {"account_number", TERM_CODE, .limit = 64, .may_be_empty = true},
    {"phone", TERM_CODE, .limit = 40, .may_be_empty = true},
    {"provider", TERM_CODE, .limit = 64, .may_be_empty = true, .choices = &provider_labels},
    {"provider_reference", TERM_CODE, .limit = 128, .may_be_empty = true},
    {"serial", TERM_CODE, .limit = 64},

    {"decision", TERM_CHOICE, .choices = &review_decision_labels},
    {"kind", TERM_CHOICE, .choices = &adjustment_kind_labels},
    {"method", TERM_CHOICE, .choices = &payment_method_labels},
    {"role", TERM_CHOICE, .choices = &member_role_labels},

    {"token", .type = TERM_TOKEN},
    {"token_sha256", .type = TERM_DIGEST},

    {"blocks", TERM_LIST, .limit = 20},
    {"lines", TERM_LIST, .limit = 20000},

    /* Providers. */
    {"secret_key", TERM_SECRET, .limit = 512},
    {"notice_secret", TERM_SECRET, .limit = 512},
    {"api_user", TERM_SECRET, .limit = 512},
    {"api_key", TERM_SECRET, .limit = 512},
    {"subscription_key", TERM_SECRET, .limit = 512},
    {"refund_api_user", TERM_SECRET, .limit = 512},
    {"refund_api_key", TERM_SECRET, .limit = 512},
    {"refund_subscription_key", TERM_SECRET, .limit = 512},
    {"environment", TERM_TEXT, .limit = 64},
    {"payment_method", TERM_TEXT, .limit = 255},
    {"customer", TERM_TEXT, .limit = 255},
    {"payer_phone", TERM_CODE, .limit = 40},
    {"fallback_provider", TERM_CHOICE, .choices = &provider_labels},
    {"availability", TERM_CHOICE, .choices = &availability_labels},
    {"when_open", TERM_CHOICE, .choices = &when_open_labels},
    {"outcome", TERM_CHOICE, .choices = &managers_outcome_labels},
    {"finding", TERM_CHOICE, .choices = &finding_labels},
    {"step", TERM_CHOICE, .choices = &provider_step_labels},
    {"concurrency", TERM_COUNT, .sign = POSITIVE, .limit = 65},
    {"timeout_seconds", TERM_COUNT, .sign = POSITIVE, .limit = 91},
    {"deadline_seconds", TERM_COUNT, .sign = POSITIVE,
     .limit = 3601}, /* well inside a key's life */
    {"max_unknown_seconds", TERM_COUNT, .sign = POSITIVE, .limit = 2592001},
    {"row", TERM_COUNT, .sign = POSITIVE, .limit = BILLION},
    {"call", TERM_COUNT, .sign = POSITIVE, .limit = BILLION},
    {"duration_ms", TERM_COUNT, .limit = BILLION},
    {"retry_after_ms", TERM_COUNT, .limit = BILLION},
    {"settled", .type = TERM_COUNT},
    {"attempt_id", .type = TERM_ID},
    {"never_resend", .type = TERM_FLAG},
    {"action", .type = TERM_TEXT},
    {"breaker", .type = TERM_TEXT},
    {"currency", .type = TERM_TEXT},
    {"detail", .type = TERM_TEXT},
    {"notice", .type = TERM_TEXT},
    {"notice_path", .type = TERM_TEXT},
    {"reported_amount", .type = TERM_TEXT},
    {"status_path", .type = TERM_TEXT},

    /* SMS and webhooks. */
    {"encoding", .type = TERM_TEXT},
    {"event_types", TERM_TEXT, .limit = 1000},
    {"from_event", .type = TERM_COUNT, .sign = POSITIVE, .limit = 1000 * BILLION},
    {"language", TERM_CHOICE, .choices = &sms_language_labels},
    {"minimum_balance", MONEY(NOT_NEGATIVE)},
    {"occasion", TERM_CHOICE, .choices = &sms_occasion_labels},
    {"opted_out", .type = TERM_FLAG},
    {"overlap_hours", .type = TERM_COUNT, .limit = 721},
    {"preview", .type = TERM_TEXT},
    {"previous_secret_until", .type = TERM_TIME},
    {"quiet_from", TERM_CODE, .limit = 16, .may_be_empty = true},
    {"quiet_until", TERM_CODE, .limit = 16, .may_be_empty = true},
    {"segments", .type = TERM_COUNT},
    {"signing_secret", TERM_SECRET, .limit = 128, .signs_webhooks = true},
    {"text", TERM_TEXT, .limit = 500, .may_be_empty = true},
    {"through_event", .type = TERM_COUNT, .sign = POSITIVE, .limit = 1000 * BILLION},
    {"url", TERM_TEXT, .limit = 2000},
};

static void *index_by_name(G_GNUC_UNUSED void *unused)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++)
        g_hash_table_insert(index, (void *)vocabulary[i].name, (void *)&vocabulary[i]);
    return index;
}

const struct term *term_named(const char *name)
{
    static GOnce index = G_ONCE_INIT;
    return g_hash_table_lookup(g_once(&index, index_by_name, NULL), name);
}
