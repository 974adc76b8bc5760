/* The closed sets of words that the API and the database share. Each enum has its labels in
 * <name>_labels, and an SQL type of its name. Zero means "none" in all of them. */
#pragma once

#include <stddef.h>

struct labels {
    const char *type;
    const char *const *names; /* from 1, then NULL */
};

#define LABELS(type, ...) \
    const struct labels type##_labels = {#type, (const char *const[]){NULL, __VA_ARGS__, NULL}}

/* Zero if `name` is NULL or not one of them. */
unsigned label_value(const struct labels *labels, const char *name);

/* For protobuf-c, whose messages want strings that are not const. NULL for zero. */
static inline char *label_name(const struct labels *labels, unsigned value)
{
    return (char *)labels->names[value];
}

enum member_role {
    ROLE_MANAGER = 1,
    ROLE_COLLECTOR
};
enum device_state {
    STATE_PENDING = 1,
    STATE_APPROVED,
    STATE_REVOKED
};
enum billing_cycle {
    CYCLE_MONTH = 1,
    CYCLE_15_DAYS,
    CYCLE_10_DAYS
};
enum payment_method {
    METHOD_CASH = 1,
    METHOD_TRANSFER
};
enum adjustment_kind {
    ADJUSTMENT_DISCOUNT = 1,
    ADJUSTMENT_WRITE_OFF,
    ADJUSTMENT_FEE
};
enum review_decision {
    DECISION_POST = 1,
    DECISION_DISMISS
};
enum resolution {
    RESOLUTION_POSTED = 1,
    RESOLUTION_DISMISSED,
    RESOLUTION_REPLACED,
    RESOLUTION_SETTLED
};

enum account {
    ACCOUNT_RECEIVABLE = 1,
    ACCOUNT_CASH,
    ACCOUNT_CLEARING,
    ACCOUNT_TILL,
    ACCOUNT_REVENUE,
    ACCOUNT_DISCOUNTS,
    ACCOUNT_WRITE_OFFS,
    ACCOUNT_OPENING_EQUITY,
    ACCOUNT_CARRIED_FORWARD,
};

enum entry_kind {
    ENTRY_OPENING_BALANCE = 1,
    ENTRY_INVOICE,
    ENTRY_VOID,
    ENTRY_PAYMENT,
    ENTRY_REVERSAL,
    ENTRY_DISCOUNT,
    ENTRY_WRITE_OFF,
    ENTRY_FEE,
    ENTRY_ADJUSTMENT_REVERSAL,
    ENTRY_HANDOVER,
};

enum sms_language {
    SMS_ARABIC = 1,
    SMS_ENGLISH
};
enum sms_occasion {
    OCCASION_INVOICE = 1,
    OCCASION_VOID,
    OCCASION_PAYMENT,
    OCCASION_REVERSAL,
    OCCASION_REMINDER
};
enum webhook_state {
    WEBHOOK_ENABLED = 1,
    WEBHOOK_DISABLED,
    WEBHOOK_REMOVED
};

#define EVENT_TYPE_LIST(X)                                        \
    X(TARIFF_SAVED, "tariff.saved")                               \
    X(SUBSCRIBER_ADDED, "subscriber.added")                       \
    X(SUBSCRIBER_EDITED, "subscriber.edited")                     \
    X(SUBSCRIBER_ARCHIVED, "subscriber.archived")                 \
    X(SUBSCRIBER_RESTORED, "subscriber.restored")                 \
    X(METER_ADDED, "meter.added")                                 \
    X(METER_REMOVED, "meter.removed")                             \
    X(INVOICE_ISSUED, "invoice.issued")                           \
    X(INVOICE_VOIDED, "invoice.voided")                           \
    X(PAYMENT_RECEIVED, "payment.received")                       \
    X(PAYMENT_REVERSED, "payment.reversed")                       \
    X(ADJUSTMENT_POSTED, "adjustment.posted")                     \
    X(ADJUSTMENT_REVERSED, "adjustment.reversed")                 \
    X(PROVIDER_ACCOUNT_SAVED, "provider_account.saved")           \
    X(PROVIDER_PAYMENT_RECEIVED, "provider_payment.received")     \
    X(PROVIDER_PAYMENT_PROCESSING, "provider_payment.processing") \
    X(PROVIDER_PAYMENT_UNKNOWN, "provider_payment.unknown")       \
    X(PROVIDER_PAYMENT_ESCALATED, "provider_payment.escalated")   \
    X(PROVIDER_PAYMENT_SUCCEEDED, "provider_payment.succeeded")   \
    X(PROVIDER_PAYMENT_FAILED, "provider_payment.failed")         \
    X(PROVIDER_PAYMENT_REFUNDED, "provider_payment.refunded")     \
    X(PROVIDER_REFUND_REQUESTED, "provider_refund.requested")     \
    X(PROVIDER_REFUND_FAILED, "provider_refund.failed")           \
    X(STATEMENT_RECEIVED, "statement.received")                   \
    X(HANDOVER_RECORDED, "handover.recorded")                     \
    X(PERIOD_CLOSED, "period.closed")                             \
    X(OPERATION_REFUSED, "operation.refused")                     \
    X(REVIEW_RESOLVED, "review.resolved")                         \
    X(SMS_CONFIGURED, "sms.configured")                           \
    X(REMINDER_REQUESTED, "reminder.requested")                   \
    X(REMINDER_QUEUED, "reminder.queued")                         \
    X(WEBHOOK_ADDED, "webhook.added")                             \
    X(WEBHOOK_CHANGED, "webhook.changed")                         \
    X(MEMBER_ADDED, "member.added")                               \
    X(MEMBER_EDITED, "member.edited")                             \
    X(DEVICE_ENROLLED, "device.enrolled")                         \
    X(DEVICE_APPROVED, "device.approved")                         \
    X(DEVICE_REVOKED, "device.revoked")

#define AS_EVENT_TYPE(type, label) EVENT_##type,
enum event_type {
    EVENT_NONE,
    EVENT_TYPE_LIST(AS_EVENT_TYPE) EVENT_TYPE_COUNT
};

extern const struct labels member_role_labels, device_state_labels, billing_cycle_labels,
    payment_method_labels, adjustment_kind_labels, review_decision_labels, resolution_labels,
    account_labels, entry_kind_labels, event_type_labels;
extern const struct labels sms_language_labels, sms_occasion_labels, webhook_state_labels;
