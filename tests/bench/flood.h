/* A backlog of one station's payments, and a quiet station on another partition. */
#pragma once

#include "database.h"
#include "load.h"
#include "world.h"

/* Queues them with the payment worker stopped, and returns once it is at work on them. */
void flood_begin(struct world *world, guint64 payments);
/* Waits until the books hold that many entries. Fails if too few were still queued for the
 * measurement to count. */
void flood_end(PGconn *database, guint64 entries);
