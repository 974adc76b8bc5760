#include "health/figures.h"

#include <stddef.h>

/* clang-format off */
static const struct gauge
    queued = {"queued_records", "queue", "Records that the workers have yet to finish", NULL, 0},
    queued_age = {"oldest_queued_seconds", "queue", "Age of the oldest unapplied command",
                  "SanadCommandsWaiting", 60},
    dead_letters = {"dead_letters_open", NULL, "Dead letters not replayed or dismissed",
                    "SanadDeadLetters", 0},
    failed = {"failed_commands", NULL, "Failed commands that await review",
              "SanadFailedCommands", 0},
    recovery = {"recovery_needed", NULL, "Commits are missing from the database",
                "SanadDatabaseRewound", 0},
    outbox_age = {"outbox_oldest_seconds", "relay", "Age of the oldest unpublished event",
                  "SanadOutboxStalled", 300},
    gateway_age = {"gateway_oldest_seconds", NULL, "Age of the oldest SMS that no gateway has read",
                   "SanadSmsWaiting", 300},
    unknowns = {"provider_unknowns", NULL, "Charges and refunds of unknown outcome", NULL, 0},
    unknown_age = {"provider_oldest_unknown_seconds", NULL, "Age of the oldest unknown outcome",
                   "SanadUnknownOutcomes", 3600},
    amplification = {"provider_retry_amplification", NULL, "Sends for each order, over 15 minutes",
                     "SanadRetryAmplification", 1.5},
    differences = {"reconciliation_differences", NULL, "Differences in the latest statements",
                   "SanadReconciliationDifferences", 0};

const struct figure_info figure_infos[FIGURE_COUNT] = {
    [FIGURE_QUEUED] = {&queued, "billing"}, {&queued, "payment"}, {&queued, "notices"},
    [FIGURE_QUEUED_SECONDS] =
        {&queued_age, "billing"}, {&queued_age, "payment"}, {&queued_age, "notices"},
    [FIGURE_DEAD_LETTERS] = {&dead_letters, NULL},
    [FIGURE_FAILED_COMMANDS] = {&failed, NULL},
    [FIGURE_RECOVERY_NEEDED] = {&recovery, NULL},
    [FIGURE_SMS_SECONDS] = {&outbox_age, "sms"},
    [FIGURE_EVENTS_SECONDS] = {&outbox_age, "events"},
    [FIGURE_GATEWAY_SECONDS] = {&gateway_age, NULL},
    [FIGURE_UNKNOWNS] = {&unknowns, NULL},
    [FIGURE_UNKNOWN_SECONDS] = {&unknown_age, NULL},
    [FIGURE_AMPLIFICATION] = {&amplification, NULL},
    [FIGURE_DIFFERENCES] = {&differences, NULL},
};
/* clang-format on */

const char *const dependency_names[DEPENDENCY_COUNT] = {"postgresql", "kafka"};
