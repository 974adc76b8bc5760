/* Writes what became of messages, in batches, and keeps trying until it has. Loop thread only. */
#pragma once

#include "sms-gateway/kannel.h"

struct gateway_outcome {
    const char *id;
    enum sms_result result; /* not SMS_RESULT_IN_DOUBT, of which there is nothing to write */
    const char *reason;
    int64_t attempt, retry_after; /* if it was not taken */
};

/* Adds a part to the service, which waits at a drain for as long as `*calls_in_flight` is not zero.
 */
struct outcomes *outcomes_new(const size_t *calls_in_flight);
void outcomes_free(struct outcomes *outcomes);

/* Copies the outcome. `written`, unless NULL, is called after its commit. */
void outcomes_add(struct outcomes *outcomes, const struct gateway_outcome *outcome,
                  GHookFunc written, void *context);
size_t outcomes_waiting(const struct outcomes *outcomes);
