/* Delivers each station's events to its endpoints, at least once. It leases the endpoints that have
 * something due and runs a separate batch for each, so that none waits for another. Any number of
 * instances may share the work. */
#pragma once

/* Adds a part to the service. */
struct deliverer *deliverer_new(void);
void deliverer_free(struct deliverer *deliverer);
