/* The rows of deploy/migrations/005_providers.sql, as in books/rows.h. */
#pragma once

#include "base/id.h"
#include "providers/labels.h"

struct provider_account {
    int64_t station;
    struct id id;
    enum provider provider;
    struct id public_id;
    enum availability availability;
    enum when_open when_open;
    int64_t concurrency, timeout_seconds, deadline_seconds, max_unknown_seconds;
    const char *environment;
    ProtobufCBinaryData secret_key, notice_secret, old_notice_secret;
    int64_t old_notice_secret_until;
    ProtobufCBinaryData api_user, api_key, subscription_key;
    ProtobufCBinaryData refund_api_user, refund_api_key, refund_subscription_key;
};

struct provider_payment {
    int64_t station;
    struct id id;
    int64_t event, amount, created_at, deadline;
    struct id subscriber_id, member_id, attempt_id, refund_id;
    enum provider_state state;
    enum provider fallback_provider;
    const char *payment_method, *customer, *payer_phone;
};

struct attempt {
    int64_t station;
    struct id id;
    struct id payment_id, refund_key, member_id;
    enum provider provider;
    const char *reason;
    enum provider_state state;
    enum provider_step step;
    int64_t next_call_at;
    int64_t calls, sends, queries, evidence_count;
    bool maybe_sent, escalated;
    int64_t started_at, deadline, escalate_at, unknown_since, prompted_at;
    const char *failure, *provider_reference;
    struct id reference_digest;
};

/* Finds an attempt by the digest of its provider's reference. Like a claim, it is never written. */
struct attempt_reference {
    int64_t station;
    struct id id;
    struct id attempt_id;
};

struct statement {
    int64_t station;
    struct id id;
    struct id public_id, member_id;
    int64_t event, starts_at, until, received_at;
    const char *provider;
};

struct evidence {
    int64_t station;
    struct id attempt_id, key, member_id;
    int64_t number, at, duration_ms;
    enum evidence_source source;
    enum finding finding;
    enum provider_state state;
    enum provider_step step;
    const char *detail, *breaker, *notice;
};

struct statement_line {
    int64_t station;
    struct id statement_id, reference_digest, payment_id;
    int64_t place, source_row, amount;
    const char *provider_reference;
};
