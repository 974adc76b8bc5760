/* Applies a batch of commands, and keeps one that breaks it from harming the others. Blocks. */
#pragma once

#include "worker/batch.h"

/* Afterwards each run's tasks have their committed outcomes, up to its stall if it has one. */
void batch_apply(struct db *db, struct batch *batch);
