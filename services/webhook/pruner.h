/* Deletes old attempts, and what removed endpoints leave behind: at the start and then each minute,
 * in slices and on a connection of its own, so that neither deliveries nor commands wait for it. */
#pragma once

/* Adds a part to the service. */
struct pruner *pruner_new(void);
void pruner_free(struct pruner *pruner);
