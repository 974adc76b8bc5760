/* Counts the commands that were refused only because the database could not store them. A few are
 * bad commands. A run of them at one station points to that station's data, and a run across
 * stations to a bad release; refusing more would only send good commands to review. Safe on any
 * thread. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Both of one station's commands, and of stations. */
enum {
    MOST_FAILURES_IN_A_ROW = 3
};

struct failures;

struct failures *failures_new(void);
void failures_free(struct failures *failures);

typedef struct failures Failures;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Failures, failures_free)

/* Whether one more of the station's commands may be refused. If not, the station is to be held. */
bool failures_allow_another(struct failures *failures, int64_t station);
void failures_note(struct failures *failures, int64_t station);
void failures_note_success(struct failures *failures, int64_t station);
/* Whether commands have failed at too many stations in a row. It then stays true. */
bool failures_are_widespread(struct failures *failures);
