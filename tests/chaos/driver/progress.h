/* Whether work is flowing, as its users would judge. From any thread. */
#pragma once

#include "layout.h"

/* Waits until this service has done work that arose from now on. For the stores, the ingress and
 * the workers, that is an outcome at every station; for the rest, their topic and their cursors. */
void await_progress(enum service service);

/* Waits until every topic and cursor has been worked through to where it ends now. */
void await_all_progress(void);

/* Once the phones are at rest: waits until nothing is left for any service to do. */
void await_quiet(void);
