/* The figures that tell how the whole fleet is doing. They come from PostgreSQL and Kafka alone, so
 * they hold with every other program down. sanad-monitor exports them, and `sanad status` prints
 * them. */
#pragma once

#include "kafka/topics.h"

enum figure {
    FIGURE_QUEUED, /* these two have one for each command topic, in the topics' order */
    FIGURE_QUEUED_SECONDS = FIGURE_QUEUED + COMMAND_TOPICS,
    FIGURE_DEAD_LETTERS = FIGURE_QUEUED_SECONDS + COMMAND_TOPICS,
    FIGURE_FAILED_COMMANDS,
    FIGURE_RECOVERY_NEEDED,
    FIGURE_SMS_SECONDS,
    FIGURE_EVENTS_SECONDS,
    FIGURE_GATEWAY_SECONDS,
    FIGURE_UNKNOWNS,
    FIGURE_UNKNOWN_SECONDS,
    FIGURE_AMPLIFICATION,
    FIGURE_DIFFERENCES,
    FIGURE_COUNT,
};

struct gauge {
    const char *name, *label, *meaning;
    const char *alert; /* in deploy/monitoring/alerts.yaml, for a value above `limit` */
    double limit;
};

struct figure_info {
    const struct gauge *gauge;
    const char *label_value; /* if the gauge has several health, which then follow one another */
};

extern const struct figure_info figure_infos[FIGURE_COUNT];

enum dependency {
    DEPENDENCY_POSTGRESQL,
    DEPENDENCY_KAFKA,
    DEPENDENCY_COUNT,
};

extern const char *const dependency_names[DEPENDENCY_COUNT];

struct health {
    double values[FIGURE_COUNT];          /* NAN where it could not be read */
    char failures[DEPENDENCY_COUNT][256]; /* why not; empty for one that answered */
};

static inline bool dependency_answered(const struct health *health, enum dependency dependency)
{
    return health->failures[dependency][0] == '\0';
}
