/* The rows that the rules work on. deploy/migrations/001_books.sql says what each column means.
 * Rows are flat values: what they point at is never changed, only replaced. SQL's NULL is NONE for
 * a number or a time, the nil id, a NULL pointer, or zero for a label. */
#pragma once

#include "api/labels.h"
#include "base/id.h"

#define NONE INT64_MIN

struct numbers {
    size_t count;
    const int64_t *at;
};

/* Every row that can be looked up starts with these two. */
struct row_key {
    int64_t station;
    struct id id;
};

struct station {
    int64_t station;
    struct id id;
    const char *name, *currency;
    int64_t currency_digits;
    const char *timezone;
    enum billing_cycle cycle;
    int64_t last_event, last_entry, last_invoice, last_turn;
    struct id last_tariff_id;
    int64_t closed_until;
};

struct member {
    int64_t station;
    struct id id;
    int64_t event;
    const char *name;
    enum member_role role;
    int64_t cash;
};

struct device {
    int64_t station;
    struct id id;
    int64_t event;
    struct id member_id;
    const char *name;
    ProtobufCBinaryData token_hash;
    enum device_state state;
    int64_t revoked_at;
};

struct receipt {
    int64_t station;
    struct id id;
    struct id member_id;
    const char *operation;
    ProtobufCBinaryData fingerprint;
    int64_t arrived_at;
    int64_t status;
    const char *code;
    ProtobufCBinaryData answer;
};

struct subscriber {
    int64_t station;
    struct id id;
    int64_t event;
    const char *name, *phone, *account_number;
    struct id account_digest;
    int64_t opening_balance, balance;
    struct id last_invoice_id, last_adjustment_id, last_tariff_id;
    bool archived;
};

struct tariff {
    int64_t station;
    struct id id;
    int64_t event;
    struct id subscriber_id, member_id, previous_id;
    struct numbers prices, limits;
    int64_t fixed_fee;
    int64_t effective_from, effective_until, latest_from;
};

/* What a meter's live invoices, up to one of them, have used of that one's billing cycle. */
struct cycle_tally {
    int64_t cycle, latest_cycle;
    int64_t consumption;
    bool fee_charged;
};

struct meter {
    int64_t station;
    struct id id;
    int64_t event;
    struct id subscriber_id, first_meter_id, replaced_by, last_invoice_id;
    const char *serial;
    struct id serial_digest;
    int64_t digits, multiplier;
    int64_t initial_reading, reading, final_reading, unbilled, uncovered;
    bool in_service;
    struct cycle_tally tally;
};

struct invoice {
    int64_t station;
    struct id id;
    int64_t number, entry, first_entry;
    struct id subscriber_id, meter_id, member_id, tariff_id;
    struct id previous_id, meter_previous_id, corrects, reversal_id;
    int64_t read_at;
    int64_t previous_reading, reading, consumption, inherited;
    int64_t own_price, cycle_fee;
    int64_t fee, amount, arrears;
    struct cycle_tally tally;
    const char *lines;
};

/* The part of an invoice that a late reading looks back through. It is only read from `invoices`.
 */
struct tally_link {
    int64_t station;
    struct id id;
    struct id previous_id; /* the meter's */
    struct cycle_tally tally;
};

struct payment {
    int64_t station;
    struct id id;
    int64_t entry, amount, received_at, voucher_number;
    enum payment_method method;
    struct id subscriber_id, member_id, invoice_id, replaces, reversal_id;
    const char *provider, *provider_reference;
    struct id reference_digest;
};

struct adjustment {
    int64_t station;
    struct id id;
    int64_t entry, amount, occurred_at;
    enum adjustment_kind kind;
    struct id subscriber_id, member_id, previous_id, reversal_id;
    const char *reason;
};

struct refusal {
    int64_t station;
    struct id id;
    int64_t event, arrived_at;
    struct id first_id, previous_id, latest_id, payment_id, member_id;
    const char *operation, *code, *path, *request;
    ProtobufCBinaryData payment;
    int64_t cash, voucher_number;
    enum resolution resolution;
    struct id resolution_id, resolved_by;
    int64_t resolved_at;
    const char *reason;
};

struct message_settings {
    int64_t station;
    struct id id;
    enum sms_language language;
    const char *quiet_from, *quiet_until;
    int64_t webhooks;
};

struct sms_template {
    int64_t station;
    struct id id;
    enum sms_occasion occasion;
    enum sms_language language;
    const char *text;
};

struct sms_preference {
    int64_t station;
    struct id id;
    int64_t event;
    bool opted_out;
    enum sms_language language;
};

struct webhook {
    int64_t station;
    struct id id;
    int64_t event;
    enum webhook_state state;
    const char *name, *url, *event_types;
    ProtobufCBinaryData secret, previous_secret;
    int64_t previous_secret_until;
};

/* A name that only one row may have: a payment's reference, a serial, an account number. It is
 * read through that row's unique index, by its digest, and never written itself. */
struct claim {
    int64_t station;
    struct id id;
    bool taken;
};

/* How many rows of one kind belong to `id`. It is counted as it is loaded, and never written. */
struct row_count {
    int64_t station;
    struct id id;
    int64_t in_use, retired;
};

/* The rest are only ever appended. */

struct entry {
    int64_t station;
    int64_t number;
    enum entry_kind kind;
    enum account debit, credit;
    int64_t amount, balance;
    int64_t occurred_at, effective_at;
    int64_t reverses;
    struct id document_id, subscriber_id, member_id;
    const char *provider;
};

struct reversal {
    int64_t station;
    struct id id;
    int64_t entry;
    struct id document_id, member_id;
    const char *reason;
};

struct handover {
    int64_t station;
    struct id id;
    int64_t entry, amount;
    struct id member_id, recorded_by;
};

struct period {
    int64_t station;
    struct id id;
    struct id member_id;
    int64_t starts_at, until, closed_at;
};

struct reminder_run {
    int64_t station;
    struct id id;
    struct id member_id;
    int64_t event, minimum_balance, requested_at;
};

struct station_event {
    int64_t station;
    int64_t number, recorded_at;
    enum event_type type;
    struct id subject_id, subscriber_id;
    /* Of the SMS that tells of it, if there is a recipient. */
    int64_t amount, balance;
    const char *recipient;
};
