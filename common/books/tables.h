/* How each row maps to its table. books/store.c makes the SQL from this. */
#pragma once

#include "books/rows.h"
#include "providers/rows.h"

/* In the order of their inserts, which the foreign keys need. */
enum table {
    TABLE_station,
    TABLE_member,
    TABLE_device,
    TABLE_receipt,
    TABLE_subscriber,
    TABLE_tariff,
    TABLE_meter,
    TABLE_invoice,
    TABLE_payment,
    TABLE_adjustment,
    TABLE_refusal,
    TABLE_message_settings,
    TABLE_sms_template,
    TABLE_sms_preference,
    TABLE_webhook,
    TABLE_provider_account,
    TABLE_provider_payment,
    TABLE_attempt,
    TABLE_statement,
    TABLE_attempt_reference,
    TABLE_tally_link,
    TABLE_open_payment_claim,
    TABLE_reference_claim,
    TABLE_serial_claim,
    TABLE_account_claim,
    TABLE_meter_count,
    TABLE_own_tariff_count,
    TABLE_station_tariff_count,
    TABLE_member_count,
    TABLE_device_count,
    TABLE_entry,
    TABLE_reversal,
    TABLE_handover,
    TABLE_period,
    TABLE_reminder_run,
    TABLE_evidence,
    TABLE_statement_line,
    TABLE_station_event,
    TABLE_COUNT,
};

/* Those before it have a row_key. */
#define FIRST_APPENDED_TABLE TABLE_entry

enum column_type {
    COLUMN_INT,
    COLUMN_TIME,
    COLUMN_BOOL,
    COLUMN_ID,
    COLUMN_TEXT,
    COLUMN_JSON,
    COLUMN_BYTES,
    COLUMN_LABEL,
    COLUMN_NUMBERS,
};

struct column {
    const char *name;
    enum column_type type;
    size_t offset, size;
    const struct labels *labels;
    bool write_only; /* no rule reads it, so it is not loaded */
};

struct table_info {
    const char *name; /* for a claim, a subquery */
    size_t row_size;
    const struct column *columns;
    size_t column_count;
    bool is_claim;
    const char *link; /* the column that names the next row of its chain, if it has one */
    size_t link_offset;
};

extern const struct table_info tables[TABLE_COUNT];
