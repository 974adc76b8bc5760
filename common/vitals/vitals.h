/* The figures that tell how the whole fleet is doing. They come from PostgreSQL and Kafka alone, so
 * they hold with every other program down. sanad-monitor exports them, and `sanad status` prints
 * them. */
#pragma once

#include "kafka/topics.h"

enum vital {
    VITAL_QUEUED, /* these two have one for each command topic, in the topics' order */
    VITAL_QUEUED_SECONDS = VITAL_QUEUED + COMMAND_TOPICS,
    VITAL_DEAD_LETTERS = VITAL_QUEUED_SECONDS + COMMAND_TOPICS,
    VITAL_FAILED_COMMANDS,
    VITAL_RECOVERY_NEEDED,
    VITAL_SMS_SECONDS,
    VITAL_EVENTS_SECONDS,
    VITAL_GATEWAY_SECONDS,
    VITAL_UNKNOWNS,
    VITAL_UNKNOWN_SECONDS,
    VITAL_AMPLIFICATION,
    VITAL_DIFFERENCES,
    VITAL_COUNT,
};

struct gauge {
    const char *name, *label, *meaning;
    const char *alert; /* in deploy/monitoring/alerts.yaml, for a value above `limit` */
    double limit;
};

struct vital_info {
    const struct gauge *gauge;
    const char *label_value; /* if the gauge has several vitals, which then follow one another */
};

extern const struct vital_info vital_infos[VITAL_COUNT];

enum dependency {
    DEPENDENCY_POSTGRESQL,
    DEPENDENCY_KAFKA,
    DEPENDENCY_COUNT,
};

extern const char *const dependency_names[DEPENDENCY_COUNT];

struct vitals {
    double values[VITAL_COUNT];           /* NAN where it could not be read */
    char failures[DEPENDENCY_COUNT][256]; /* why not; empty for one that answered */
};

static inline bool dependency_answered(const struct vitals *vitals, enum dependency dependency)
{
    return vitals->failures[dependency][0] == '\0';
}
