/* The words of provider payments, as in api/labels.h. */
#pragma once

#include "api/labels.h"

enum provider {
    PROVIDER_STRIPE = 1,
    PROVIDER_MOMO,
    PROVIDERS
};
enum availability {
    ENABLED = 1,
    DISABLED
};
enum when_open {
    WHEN_OPEN_QUEUE = 1,
    WHEN_OPEN_REFUSE
};
enum evidence_source {
    SOURCE_CALL = 1,
    SOURCE_NOTICE,
    SOURCE_STATEMENT,
    SOURCE_DECISION
};
enum managers_outcome {
    DECIDED_SUCCEEDED = 1,
    DECIDED_FAILED,
    DECIDED_REFUNDED
};

enum provider_state {
    RECEIVED = 1,
    PROCESSING,
    SUCCEEDED,
    FAILED,
    OUTCOME_UNKNOWN,
    REFUNDED,
    PROVIDER_STATES,
};

enum provider_step {
    STEP_PREPARE = 1, /* moves no money, and gives a reference to query by */
    STEP_SUBMIT,
    STEP_QUERY,
    STEP_CANCEL,
};

/* What a call or a notice showed. */
enum finding {
    FOUND_HELD_BACK = 1, /* no call was made: the breaker is open or the retry budget is spent */
    FOUND_SHUT_OUT,      /* the same, on an account that refuses work meanwhile */
    FOUND_NOT_SENT,      /* the call certainly had no effect, and may be made again */
    FOUND_NO_ANSWER,     /* the call may have had its effect */
    FOUND_REJECTED,      /* the call had no effect, and would have none again */
    FOUND_UNSUBMITTED,   /* the provider has no order to move the money, so far */
    FOUND_PENDING,
    FOUND_STALLED,  /* it did not go through, and must be cancelled before that is final */
    FOUND_DECLINED, /* a definitive no */
    FOUND_SUCCEEDED,
    FOUND_HINT,       /* something happened: query */
    FOUND_UNEXPECTED, /* money moved in a way that we did not ask for */
    FOUND_IRRELEVANT,
};

extern const struct labels provider_labels, availability_labels, when_open_labels,
    evidence_source_labels, managers_outcome_labels, provider_state_labels, provider_step_labels,
    finding_labels;
