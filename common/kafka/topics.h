/* Sanad's topics. proto/ describes the records of each. */
#pragma once

#include <stdbool.h>

enum topic {
    TOPIC_BILLING,
    TOPIC_PAYMENT,
    TOPIC_NOTICES,
    TOPIC_REPLIES,
    TOPIC_SMS,
    TOPIC_SMS_STATUS,
    TOPIC_EVENTS,
    TOPIC_DEAD_LETTERS,
    TOPIC_COUNT,
};

/* The first topics carry commands. */
enum {
    COMMAND_TOPICS = TOPIC_NOTICES + 1
};

#define LARGEST_RECORD_BYTES "4194304"

struct topic_info {
    const char *name;
    bool durable; /* an acknowledged record must survive the loss of power or of a broker */
    const char *retention_ms;
    const char *delivery_timeout_ms;
    const char *workers; /* of a command topic: their consumer group */
};

extern const struct topic_info topics[TOPIC_COUNT];
