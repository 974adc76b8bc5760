/* A station's life under the release: every operation, and the refusals that its rules store. The
 * requests are spelled out here, since the shared helpers follow today's API. */
#pragma once

#include "integration/test_providers/sale.h"

struct history {
    const struct station *station;
    struct sale *unknown; /* the provider has taken the money, and does not say so */
    GHashTable *ids;      /* by the names that the steps give them */
    GArray *exchanges;
};

/* Needs the fake providers. */
const struct history *make_history(void);
const char *id_named(const struct history *history, const char *name);
/* Each key replays its outcome: the same status, and every field that it had. */
void assert_history_replays(const struct history *history);
