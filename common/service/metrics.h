/* What each process counts of its own work, from one list. Safe on any thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum service_kind {
    SERVICE_INGRESS = 1 << 0,
    SERVICE_WORKER = 1 << 1,
    SERVICE_RELAY = 1 << 2,
    SERVICE_PROVIDERS = 1 << 3,
    SERVICE_SMS = 1 << 4,
    SERVICE_GATEWAY = 1 << 5,
    SERVICE_WEBHOOKS = 1 << 6,
    SERVICE_KEYHOLDER = SERVICE_INGRESS | SERVICE_PROVIDERS | SERVICE_WEBHOOKS,
};

/* clang-format off */
#define METRIC_LIST(X) \
    X(INGRESS, connections, "gauge", "Open connections") \
    X(INGRESS, requests_in_flight, "gauge", "Requests that were admitted and are not answered yet") \
    X(INGRESS, operations_pending, "gauge", "Operations waiting for an outcome, without their copies") \
    X(INGRESS, receipt_cache_hits_total, "counter", "Retries answered from memory") \
    X(INGRESS, records_produced_total, "counter", "Records that Kafka acknowledged") \
    X(INGRESS, records_failed_total, "counter", "Records that Kafka did not acknowledge") \
    X(WORKER, batches_total, "counter", "Transactions committed") \
    X(WORKER, loads_total, "counter", "Round trips that loaded rows for a transaction") \
    X(WORKER, database_faults_total, "counter", "Transactions that failed") \
    X(WORKER, lock_misses_total, "counter", "Times that another writer had a station") \
    X(WORKER, backends_ended_total, "counter", "Frozen lock holders ended") \
    X(WORKER, dead_letters_total, "counter", "Records sent to sanad.dead-letters") \
    X(WORKER, backlog_commands, "gauge", "Commands read from Kafka and not yet applied") \
    X(WORKER, oldest_command_seconds, "gauge", "Age of the oldest of them") \
    X(WORKER, stations_held, "gauge", "Stations waiting for an upgrade or a repair") \
    X(WORKER, halted, "gauge", "1 once commands have failed at too many stations in a row") \
    X(WORKER, database_rewound, "gauge", "1 once the database has proved older than what this worker committed") \
    X(SMS, sms_withheld_total, "counter", "Messages that were not published, and never will be") \
    X(SMS, sms_reports_total, "counter", "Reports read from gateways") \
    X(GATEWAY, gateway_sent_total, "counter", "Messages that Kannel took") \
    X(GATEWAY, gateway_retries_total, "counter", "Attempts that will be repeated") \
    X(GATEWAY, gateway_failed_total, "counter", "Messages that Kannel refused or never took") \
    X(GATEWAY, gateway_unanswered_total, "counter", "Messages that Kannel may or may not have taken") \
    X(WEBHOOKS, webhook_deliveries_total, "counter", "Attempts that an endpoint accepted") \
    X(WEBHOOKS, webhook_failures_total, "counter", "Attempts that failed") \
    X(WEBHOOKS, webhooks_disabled_total, "counter", "Endpoints disabled for a 410 or a long failure") \
    X(PROVIDERS, provider_attempts_total, "counter", "Charges and refunds begun") \
    X(PROVIDERS, provider_calls_total, "counter", "Calls made for them, queries included") \
    X(PROVIDERS, provider_first_sends_total, "counter", "Orders sent for the first time") \
    X(PROVIDERS, provider_resends_total, "counter", "Orders sent again, under the same key") \
    X(PROVIDERS, provider_timeouts_total, "counter", "Requests that timed out") \
    X(PROVIDERS, provider_duplicates_stopped_total, "counter", "Resends that the provider knew") \
    X(PROVIDERS, provider_settled_by_query_total, "counter", "Unknown outcomes that a query settled") \
    X(PROVIDERS, provider_breakers_open, "gauge", "Accounts whose breaker is open") \
    X(PROVIDERS, provider_breakers_half_open, "gauge", "Accounts whose breaker allows a probe") \
    X(PROVIDERS, provider_stations_unreadable, "gauge", "Stations whose calls wait because their rows cannot be read") \
    X(KEYHOLDER, secrets_unopened_total, "counter", "Times that no key opened a stored credential") \
    X(RELAY, records_published_total, "counter", "Records that Kafka acknowledged") \
    X(RELAY, relay_failures_total, "counter", "Rounds that failed and will be repeated") \
    X(RELAY, relay_backlog_events, "gauge", "Events that the relay has yet to pass")
/* clang-format on */

#define AS_METRIC(kind, name, ...) METRIC_##name,
enum metric {
    METRIC_LIST(AS_METRIC) METRIC_COUNT
};

void metric_add(enum metric metric, int64_t amount);
void metric_set(enum metric metric, int64_t value);

/* Prometheus's text format. */
void metrics_render(GString *out, unsigned kinds);
/* The lines that come before the samples of sanad_NAME. */
void metrics_introduce(GString *out, const char *name, const char *type, const char *help);
