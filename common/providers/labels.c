#include "providers/labels.h"

LABELS(provider, "stripe", "mtn_momo");
LABELS(availability, "enabled", "disabled");
LABELS(when_open, "queue", "refuse");
LABELS(evidence_source, "call", "notice", "statement", "decision");
LABELS(managers_outcome, "succeeded", "failed", "refunded");
LABELS(provider_state, "received", "processing", "succeeded", "failed", "outcome_unknown",
       "refunded");
LABELS(provider_step, "prepare", "submit", "query", "cancel");
LABELS(finding, "held_back", "shut_out", "not_sent", "no_answer", "rejected", "unsubmitted",
       "pending", "stalled", "declined", "succeeded", "hint", "unexpected", "irrelevant");
