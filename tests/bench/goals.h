/* The project's goals for speed and size, and whether a run met them. */
#pragma once

#include "report.h"

/* Leaves out each goal that needs a case or a yardstick that the run did not measure. */
void goals_print(const struct yardstick *yardstick, const struct memory *idle,
                 const struct result *results, unsigned count);
