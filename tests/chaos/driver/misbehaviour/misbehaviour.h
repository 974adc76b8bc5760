/* One station that does whatever has been known to harm the others. For the main thread. */
#pragma once

#include <stdint.h>

/* After the town, whose partitions are given a bit each, so that it can share one. */
void misbehaviour_prepare(unsigned town_partitions);
/* It works on threads of its own. */
void misbehaviour_start(uint32_t seed);
/* Returns once it has done everything at least once, and finished what it began. */
void misbehaviour_stop(void);
/* Fails the story if a worker has ever held another station, or still holds this one. */
void assert_only_it_was_held(void);
