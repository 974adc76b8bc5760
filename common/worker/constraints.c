#include "worker/constraints.h"

#define REQUEST_CONSTRAINTS(X)                                   \
    X("devices_token_hash_key", TOKEN_IN_USE)                    \
    X("meters_serial_key", METER_SERIAL_DUPLICATE)               \
    X("payments_reference_key", PAYMENT_REFERENCE_DUPLICATE)     \
    X("provider_payments_open_key", PROVIDER_PAYMENT_UNRESOLVED) \
    X("provider_accounts_public_id_key", IDEMPOTENCY_KEY_TAKEN)  \
    X("subscribers_account_number_key", ACCOUNT_NUMBER_DUPLICATE)

#define AS_NAME(name, problem) name,
#define AS_PROBLEM(name, problem) problem,

/* clang-format off */
static const char *const names[] = {
    REQUEST_CONSTRAINTS(AS_NAME)
    "adjustments_check", "adjustments_pkey",
    "bad_phones_pkey",
    "closed_letters_pkey",
    "devices_check", "devices_pkey", "devices_station_member_id_fkey",
    "events_pkey",
    "gateway_messages_pkey",
    "handovers_check", "handovers_pkey",
    "invoices_check", "invoices_pkey", "invoices_station_number_key",
    "ledger_check", "ledger_open_period", "ledger_pkey", "ledger_reverses_key",
    "members_pkey", "members_station_fkey",
    "message_settings_pkey",
    "meters_check", "meters_pkey", "meters_station_subscriber_id_fkey",
    "payments_check", "payments_pkey", "payments_replaces_key",
    "periods_pkey", "periods_station_until_key",
    "provider_accounts_pkey", "provider_accounts_station_fkey",
    "provider_attempts_pkey", "provider_attempts_station_payment_id_fkey",
    "provider_evidence_pkey",
    "provider_leases_pkey",
    "provider_payments_check", "provider_payments_pkey",
    "provider_payments_station_subscriber_id_fkey",
    "receipts_pkey",
    "refusals_pkey",
    "relay_cursors_pkey", "relay_cursors_station_fkey",
    "reminder_runs_pkey",
    "reversals_pkey", "reversals_station_document_id_key",
    "schema_migrations_pkey",
    "sms_preferences_pkey", "sms_states_pkey", "sms_templates_pkey",
    "statement_lines_pkey", "statements_pkey", "statements_station_public_id_key",
    "stations_id_key", "stations_pkey",
    "subscribers_pkey",
    "tariffs_check", "tariffs_pkey", "tariffs_station_subscriber_id_fkey",
    "webhook_attempts_pkey", "webhook_cursors_pkey", "webhook_retries_pkey", "webhooks_pkey",
    NULL,
};
/* clang-format on */

static const enum problem refusals[] = {REQUEST_CONSTRAINTS(AS_PROBLEM)};

bool constraint_known(const char *name)
{
    return g_strv_contains(names, name);
}

enum problem constraint_refusal(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        if (g_str_equal(names[i], name))
            return refusals[i];
    return PROBLEM_NONE;
}

const char *const *constraint_names(void)
{
    return names;
}
