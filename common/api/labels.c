#include "api/labels.h"

#include <glib.h>

#define AS_LABEL(type, label) label,

LABELS(member_role, "manager", "collector");
LABELS(device_state, "pending", "approved", "revoked");
LABELS(billing_cycle, "month", "15-days", "10-days");
LABELS(payment_method, "cash", "transfer");
LABELS(adjustment_kind, "discount", "write_off", "fee");
LABELS(review_decision, "post", "dismiss");
LABELS(resolution, "posted", "dismissed", "replaced", "settled");
LABELS(account, "receivable", "cash", "clearing", "till", "revenue", "discounts", "write_offs",
       "opening_equity", "carried_forward");
LABELS(entry_kind, "opening_balance", "invoice", "void", "payment", "reversal", "discount",
       "write_off", "fee", "adjustment_reversal", "handover");
LABELS(sms_language, "ar", "en");
LABELS(sms_occasion, "invoice", "void", "payment", "reversal", "reminder");
LABELS(webhook_state, "enabled", "disabled", "removed");
LABELS(event_type, EVENT_TYPE_LIST(AS_LABEL) NULL);

unsigned label_value(const struct labels *labels, const char *name)
{
    for (unsigned value = 1; labels->names[value] != NULL; value++)
        if (g_strcmp0(labels->names[value], name) == 0)
            return value;
    return 0;
}
