/* When the misbehaving station does what. For the main thread. */
#pragma once

#include "support/station.h"

/* Goes through every act, again and again, in a new order each time. */
void schedule_start(const struct station *station, uint32_t seed);
/* Returns once each act has been done at least once, and none is under way. */
void schedule_stop(void);
