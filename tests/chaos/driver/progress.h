/* Whether work is flowing, as its users would judge. From any thread. */
#pragma once

#include "layout.h"

/* Waits until this service has done work that arose from now on. For the stores, the ingress and
 * the workers, that is a round of every phone's; for the rest, their topic and their cursors. */
void await_progress(enum service service);

/* Once the phones are at rest: waits until nothing is left for any service to do. */
void await_quiet(void);
