#include "books/tables.h"

#include <glib.h>

/* Each list defines ROW as its struct. */
#define NAMED(name, field, ...)                                                                 \
    {                                                                                           \
        name, .offset = offsetof(ROW, field), .size = sizeof(((ROW *)NULL)->field), __VA_ARGS__ \
    }
#define COLUMN(field, ...) NAMED(#field, field, __VA_ARGS__)
#define INT(field) COLUMN(field, .type = COLUMN_INT)
#define TIME(field) COLUMN(field, .type = COLUMN_TIME)
#define BOOL(field) COLUMN(field, .type = COLUMN_BOOL)
#define ID(field) COLUMN(field, .type = COLUMN_ID)
#define TEXT(field) COLUMN(field, .type = COLUMN_TEXT)
#define JSON(field) COLUMN(field, .type = COLUMN_JSON, .write_only = true)
#define BYTES(field) COLUMN(field, .type = COLUMN_BYTES)
#define NUMBERS(field) COLUMN(field, .type = COLUMN_NUMBERS)
#define LABEL(field, set) COLUMN(field, .type = COLUMN_LABEL, .labels = &set##_labels)
#define KEY INT(station), ID(id)
#define OF_TALLY(field, kind) NAMED("tally_" #field, tally.field, .type = COLUMN_##kind)
#define TALLY                                                                      \
    OF_TALLY(cycle, INT), OF_TALLY(latest_cycle, INT), OF_TALLY(consumption, INT), \
        OF_TALLY(fee_charged, BOOL)

/* clang-format off */
#define ROW struct station
static const struct column station_columns[] = {
    KEY, TEXT(name), TEXT(currency),
    INT(currency_digits), TEXT(timezone), LABEL(cycle, billing_cycle),
    INT(last_event), INT(last_entry), INT(last_invoice), INT(last_turn), ID(last_tariff_id),
    TIME(closed_until)};
#undef ROW

#define ROW struct member
static const struct column member_columns[] = {
    KEY, INT(event), TEXT(name), LABEL(role, member_role), INT(cash)};
#undef ROW

#define ROW struct device
static const struct column device_columns[] = {
    KEY, INT(event), ID(member_id), TEXT(name), BYTES(token_hash), LABEL(state, device_state),
    TIME(revoked_at)};
#undef ROW

#define ROW struct receipt
static const struct column receipt_columns[] = {
    KEY, ID(member_id), TEXT(operation), BYTES(fingerprint), TIME(arrived_at), INT(status),
    TEXT(code), BYTES(answer)};
#undef ROW

#define ROW struct subscriber
static const struct column subscriber_columns[] = {
    KEY, INT(event), TEXT(name), TEXT(phone), TEXT(account_number), ID(account_digest),
    INT(opening_balance), INT(balance), ID(last_invoice_id), ID(last_adjustment_id),
    ID(last_tariff_id), BOOL(archived)};
#undef ROW

#define ROW struct tariff
static const struct column tariff_columns[] = {
    KEY, INT(event), ID(subscriber_id), ID(member_id), ID(previous_id), NUMBERS(prices),
    NUMBERS(limits), INT(fixed_fee), TIME(effective_from), TIME(effective_until),
    TIME(latest_from)};
#undef ROW

#define ROW struct meter
static const struct column meter_columns[] = {
    KEY, INT(event), ID(subscriber_id), ID(first_meter_id), ID(replaced_by), ID(last_invoice_id),
    TEXT(serial), ID(serial_digest), INT(digits), INT(multiplier), INT(initial_reading),
    INT(reading), INT(final_reading), INT(unbilled), INT(uncovered), BOOL(in_service), TALLY};
#undef ROW

#define ROW struct invoice
static const struct column invoice_columns[] = {
    KEY, INT(number), INT(entry), INT(first_entry), ID(subscriber_id), ID(meter_id), ID(member_id),
    ID(tariff_id), ID(previous_id), ID(meter_previous_id), ID(corrects),
    ID(reversal_id), TIME(read_at), INT(previous_reading), INT(reading), INT(consumption),
    INT(inherited), INT(own_price), INT(cycle_fee), INT(fee), INT(amount), INT(arrears),
    TALLY, JSON(lines)};
#undef ROW

#define ROW struct tally_link
static const struct column tally_link_columns[] = {KEY, ID(previous_id), TALLY};
#undef ROW

#define ROW struct payment
static const struct column payment_columns[] = {
    KEY, INT(entry), INT(amount), TIME(received_at), INT(voucher_number),
    LABEL(method, payment_method), ID(subscriber_id), ID(member_id), ID(invoice_id), ID(replaces),
    ID(reversal_id), TEXT(provider), TEXT(provider_reference), ID(reference_digest)};
#undef ROW

#define ROW struct adjustment
static const struct column adjustment_columns[] = {
    KEY, INT(entry), INT(amount), TIME(occurred_at), LABEL(kind, adjustment_kind),
    ID(subscriber_id), ID(member_id), ID(previous_id), ID(reversal_id), TEXT(reason)};
#undef ROW

#define ROW struct refusal
static const struct column refusal_columns[] = {
    KEY, INT(event), TIME(arrived_at), ID(first_id), ID(previous_id), ID(latest_id),
    ID(payment_id), ID(member_id), TEXT(operation), TEXT(code),
    TEXT(path), JSON(request), BYTES(payment), INT(cash), INT(voucher_number),
    LABEL(resolution, resolution), ID(resolution_id), ID(resolved_by), TIME(resolved_at),
    TEXT(reason)};
#undef ROW

#define ROW struct message_settings
static const struct column message_settings_columns[] = {
    KEY, LABEL(language, sms_language), TEXT(quiet_from), TEXT(quiet_until), INT(webhooks)};
#undef ROW

#define ROW struct sms_template
static const struct column sms_template_columns[] = {
    KEY, LABEL(occasion, sms_occasion), LABEL(language, sms_language), TEXT(text)};
#undef ROW

#define ROW struct sms_preference
static const struct column sms_preference_columns[] = {
    KEY, INT(event), BOOL(opted_out), LABEL(language, sms_language)};
#undef ROW

#define ROW struct webhook
static const struct column webhook_columns[] = {
    KEY, INT(event), LABEL(state, webhook_state), TEXT(name), TEXT(url), TEXT(event_types),
    BYTES(secret), BYTES(previous_secret), TIME(previous_secret_until)};
#undef ROW

#define ROW struct provider_account
static const struct column provider_account_columns[] = {
    KEY, LABEL(provider, provider), ID(public_id), LABEL(availability, availability),
    LABEL(when_open, when_open), INT(concurrency), INT(timeout_seconds), INT(deadline_seconds),
    INT(max_unknown_seconds), TEXT(environment), BYTES(secret_key), BYTES(notice_secret),
    BYTES(old_notice_secret), TIME(old_notice_secret_until), BYTES(api_user), BYTES(api_key),
    BYTES(subscription_key), BYTES(refund_api_user), BYTES(refund_api_key),
    BYTES(refund_subscription_key)};
#undef ROW

#define ROW struct provider_payment
static const struct column provider_payment_columns[] = {
    KEY, INT(event), INT(amount), TIME(created_at), TIME(deadline), ID(subscriber_id), ID(member_id),
    ID(attempt_id), ID(refund_id), LABEL(state, provider_state), LABEL(fallback_provider, provider),
    TEXT(payment_method), TEXT(customer), TEXT(payer_phone)};
#undef ROW

#define ROW struct attempt
static const struct column attempt_columns[] = {
    KEY, ID(payment_id), ID(refund_key), ID(member_id), LABEL(provider, provider), TEXT(reason),
    LABEL(state, provider_state), LABEL(step, provider_step), TIME(next_call_at), INT(calls),
    INT(sends), INT(queries), INT(evidence_count), BOOL(maybe_sent), BOOL(escalated),
    TIME(started_at), TIME(deadline), TIME(escalate_at), TIME(unknown_since), TIME(prompted_at),
    TEXT(failure), TEXT(provider_reference), ID(reference_digest)};
#undef ROW

#define ROW struct attempt_reference
static const struct column attempt_reference_columns[] = {KEY, ID(attempt_id)};
#undef ROW

#define ROW struct statement
static const struct column statement_columns[] = {
    KEY, ID(public_id), ID(member_id), INT(event), TIME(starts_at), TIME(until), TIME(received_at),
    TEXT(provider)};
#undef ROW

#define ROW struct evidence
static const struct column evidence_columns[] = {
    INT(station), ID(attempt_id), ID(key), ID(member_id), INT(number), TIME(at), INT(duration_ms),
    LABEL(source, evidence_source), LABEL(finding, finding), LABEL(state, provider_state),
    LABEL(step, provider_step), TEXT(detail), TEXT(breaker), TEXT(notice)};
#undef ROW

#define ROW struct statement_line
static const struct column statement_line_columns[] = {
    INT(station), ID(statement_id), ID(reference_digest), ID(payment_id), INT(place),
    INT(source_row), INT(amount), TEXT(provider_reference)};
#undef ROW

#define ROW struct claim
static const struct column claim_columns[] = {KEY, BOOL(taken)};
#undef ROW

#define ROW struct row_count
static const struct column row_count_columns[] = {KEY, INT(in_use), INT(retired)};
#undef ROW

#define ROW struct entry
static const struct column entry_columns[] = {
    INT(station), INT(number), LABEL(kind, entry_kind), LABEL(debit, account),
    LABEL(credit, account), INT(amount), INT(balance), TIME(occurred_at), TIME(effective_at),
    INT(reverses), ID(document_id), ID(subscriber_id), ID(member_id), TEXT(provider)};
#undef ROW

#define ROW struct reversal
static const struct column reversal_columns[] = {
    KEY, INT(entry), ID(document_id), ID(member_id), TEXT(reason)};
#undef ROW

#define ROW struct handover
static const struct column handover_columns[] = {
    KEY, INT(entry), INT(amount), ID(member_id), ID(recorded_by)};
#undef ROW

#define ROW struct period
static const struct column period_columns[] = {
    KEY, ID(member_id), TIME(starts_at), TIME(until), TIME(closed_at)};
#undef ROW

#define ROW struct reminder_run
static const struct column reminder_run_columns[] = {
    KEY, ID(member_id), INT(event), INT(minimum_balance), TIME(requested_at)};
#undef ROW

#define ROW struct station_event
static const struct column station_event_columns[] = {
    INT(station), INT(number), TIME(recorded_at), LABEL(type, event_type), ID(subject_id),
    ID(subscriber_id), INT(amount), INT(balance), TEXT(recipient)};
#undef ROW

#define OF(row) \
    .row_size = sizeof(struct row), .columns = row##_columns, \
    .column_count = G_N_ELEMENTS(row##_columns)
#define LINK(row, field) .link = #field, .link_offset = offsetof(struct row, field)
#define CLAIM(table, digest, holds) \
    {"(SELECT station, " digest " AS id, true AS taken FROM " table " WHERE " holds ")", \
     OF(claim), .is_claim = true}
#define COUNT(rows, owner, in_use) \
    {"(SELECT station, " owner " AS id, count(*) FILTER (WHERE " in_use ") AS in_use," \
     " count(*) FILTER (WHERE NOT " in_use ") AS retired FROM " rows " GROUP BY 1, 2)", \
     OF(row_count), .is_claim = true}
#define STATION_COUNT(table, counted) \
    {"(SELECT station, id, 0::bigint AS retired, (SELECT count(*) FROM " table \
     " WHERE station = s.station AND " counted ") AS in_use FROM stations s)", \
     OF(row_count), .is_claim = true}

const struct table_info tables[TABLE_COUNT] = {
    [TABLE_station] = {"stations", OF(station)},
    [TABLE_member] = {"members", OF(member)},
    [TABLE_device] = {"devices", OF(device)},
    [TABLE_receipt] = {"receipts", OF(receipt)},
    [TABLE_subscriber] = {"subscribers", OF(subscriber)},
    [TABLE_tariff] = {"tariffs", OF(tariff), LINK(tariff, previous_id)},
    [TABLE_meter] = {"meters", OF(meter), LINK(meter, replaced_by)},
    [TABLE_invoice] = {"invoices", OF(invoice), LINK(invoice, previous_id)},
    [TABLE_payment] = {"payments", OF(payment)},
    [TABLE_adjustment] = {"adjustments", OF(adjustment), LINK(adjustment, previous_id)},
    [TABLE_refusal] = {"refusals", OF(refusal), LINK(refusal, previous_id)},
    [TABLE_message_settings] = {"message_settings", OF(message_settings)},
    [TABLE_sms_template] = {"sms_templates", OF(sms_template)},
    [TABLE_sms_preference] = {"sms_preferences", OF(sms_preference)},
    [TABLE_webhook] = {"webhooks", OF(webhook)},
    [TABLE_provider_account] = {"provider_accounts", OF(provider_account)},
    [TABLE_provider_payment] = {"provider_payments", OF(provider_payment)},
    [TABLE_attempt] = {"provider_attempts", OF(attempt)},
    [TABLE_statement] = {"statements", OF(statement)},
    [TABLE_attempt_reference] = {
        "(SELECT station, reference_digest AS id, id AS attempt_id FROM provider_attempts)",
        OF(attempt_reference), .is_claim = true},
    [TABLE_tally_link] = {
        "(SELECT station, id, meter_previous_id AS previous_id, tally_cycle, tally_latest_cycle,"
        " tally_consumption, tally_fee_charged FROM invoices)",
        OF(tally_link), LINK(tally_link, previous_id), .is_claim = true},
    [TABLE_open_payment_claim] = CLAIM("provider_payments", "subscriber_id",
                                       "state IN ('received', 'processing', 'outcome_unknown')"),
    [TABLE_reference_claim] = CLAIM("payments", "reference_digest", "reversal_id IS NULL"),
    [TABLE_serial_claim] = CLAIM("meters", "serial_digest", "in_service"),
    [TABLE_account_claim] = CLAIM("subscribers", "account_digest", "true"),
    [TABLE_meter_count] = COUNT("meters", "subscriber_id", "in_service"),
    [TABLE_own_tariff_count] = COUNT("tariffs", "subscriber_id", "true"),
    [TABLE_station_tariff_count] = STATION_COUNT("tariffs", "subscriber_id IS NULL"),
    [TABLE_member_count] = STATION_COUNT("members", "true"),
    [TABLE_device_count] = COUNT("devices WHERE state <> 'revoked'", "member_id", "true"),
    [TABLE_entry] = {"ledger", OF(entry)},
    [TABLE_reversal] = {"reversals", OF(reversal)},
    [TABLE_handover] = {"handovers", OF(handover)},
    [TABLE_period] = {"periods", OF(period)},
    [TABLE_reminder_run] = {"reminder_runs", OF(reminder_run)},
    [TABLE_evidence] = {"provider_evidence", OF(evidence)},
    [TABLE_statement_line] = {"statement_lines", OF(statement_line)},
    [TABLE_station_event] = {"events", OF(station_event)},
};
/* clang-format on */
