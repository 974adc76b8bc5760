/* Every setting, from one table. Each is the environment variable SANAD_<NAME>, or the contents of
 * the file that SANAD_<NAME>_FILE names. Call settings_load once, before any thread starts. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* name, default, least and greatest value (both 0 for text), meaning */
/* clang-format off */
#define SETTING_LIST(X) \
    X(DATABASE_URL, NULL, 0, 0, "PostgreSQL connection string, with the program's own role") \
    X(KAFKA_BROKERS, NULL, 0, 0, "Kafka bootstrap servers, separated by commas") \
    X(KAFKA_CONFIG, NULL, 0, 0, "More librdkafka properties, one name=value a line") \
    X(SECRET_KEYS, NULL, 0, 0, "Keys that seal stored secrets, in base64; the first seals new ones") \
    X(LOG_LEVEL, "info", 0, 0, "info, warning or error") \
    X(ADMIN_LISTEN, "127.0.0.1:9090", 0, 0, "Address of /healthz, /readyz and /metrics") \
    X(LISTEN, "127.0.0.1:8080", 0, 0, "Ingress: address of the API") \
    X(TLS_CERT, NULL, 0, 0, "Ingress: path of a PEM certificate chain; turns TLS on") \
    X(TLS_KEY, NULL, 0, 0, "Ingress: path of its private key") \
    X(TLS_CA, NULL, 0, 0, "Path of the authorities that outgoing HTTPS trusts, in place of the system's") \
    X(MAX_CONNECTIONS, "16384", 1, 1000000, "Ingress: open connections") \
    X(REQUEST_TIMEOUT_S, "120", 1, 3600, "Ingress: seconds to receive one whole request") \
    X(IDLE_TIMEOUT_S, "75", 1, 3600, "Ingress: seconds that a silent connection is kept") \
    X(MAX_PENDING, "50000", 1, 10000000, "Ingress: operations waiting for an outcome, of which one station may have half") \
    X(RECEIPT_CACHE, "100000", 1, 100000000, "Ingress: outcomes remembered for retries, in at most 256 bytes each on average") \
    X(RATE_LIMIT, "100000", 1, 100000000, "Ingress: operations a second from one device") \
    X(RATE_BURST, "200000", 500, 100000000, "Ingress: operations that a device may send at once") \
    X(READ_LIMIT, "500", 1, 100000000, "Ingress: reads a second from one device") \
    X(READ_BURST, "5000", 1, 100000000, "Ingress: reads that a device may send at once") \
    X(BATCH_SIZE, "1024", 1, 10000, "Workers: most commands in one transaction") \
    X(WRITERS, "2", 1, 64, "Workers: batches written at once") \
    X(PUBLIC_URL, NULL, 0, 0, "Payment: the API's public address, for MoMo's callbacks") \
    X(STRIPE_URL, "https://api.stripe.com", 0, 0, "Payment: Stripe's address") \
    X(MOMO_URL, "https://proxy.momoapi.mtn.com", 0, 0, "Payment: MTN MoMo's address") \
    X(MOMO_SANDBOX_URL, "https://sandbox.momodeveloper.mtn.com", 0, 0, "Payment: its sandbox's") \
    X(BREAKER_FAILURES, "5", 1, 1000000, "Payment: failed calls in a row that open a breaker") \
    X(BREAKER_OPEN_MS, "15000", 1, 3600000, "Payment: how long it then stays open") \
    X(KANNEL_URL, NULL, 0, 0, "Gateway: Kannel's sendsms URL, with its username, password and from") \
    X(KANNEL_TIMEOUT_S, "15", 1, 20, "Gateway: seconds to wait for Kannel's answer") \
    X(KANNEL_MAX_PARTS, "10", 1, 255, "Gateway: Kannel's max-messages, past which it cuts a text") \
    X(SMS_RATE, "20", 1, 100000, "Gateway: messages a second, from all instances together") \
    X(SMS_ATTEMPTS, "16", 1, 1000, "Gateway: tries at a message that Kannel certainly did not take") \
    X(REPORT_LISTEN, "127.0.0.1:8081", 0, 0, "Gateway: address that takes Kannel's delivery reports") \
    X(REPORT_URL, NULL, 0, 0, "Gateway: how Kannel reaches that address, if not directly") \
    X(REPORT_KEY, NULL, 0, 0, "Gateway: a secret of 16 characters or more, to key the reports' URLs") \
    X(WEBHOOK_TIMEOUT_S, "15", 1, 20, "Webhooks: seconds that one delivery may take") \
    X(WEBHOOK_TRUSTED_NETWORKS, NULL, 0, 0, "Webhooks, billing: private networks that endpoints may be in") \
    X(URL, NULL, 0, 0, "sanad import, export, reconcile: the API's address") \
    X(TOKEN, NULL, 0, 0, "sanad import, export, reconcile: a member's token") \
    X(PARTITIONS, "0", 0, 1024, "sanad migrate: partitions of each new topic; 0 means 2 a broker, and at least 3") \
    X(REPLICAS, "0", 0, 3, "sanad migrate: replicas of each new topic; 0 means 1 a broker that is up, and at most 3")
/* clang-format on */

#define AS_SETTING(name, ...) SETTING_##name,
enum setting {
    SETTING_LIST(AS_SETTING) SETTING_COUNT
};

/* Exits, naming the variable, if one is unreadable or out of range. */
void settings_load(void);

/* NULL when unset and without a default. */
const char *setting_text(enum setting setting);
/* Exits, naming the variable, when unset. */
const char *setting_required(enum setting setting);
int64_t setting_number(enum setting setting);

void settings_print_help(FILE *out);
