/* Keeps the metrics that only the database knows up to date: unknown outcomes, and the differences
 * between statements and the books. */
#pragma once

struct gauges;

struct gauges *gauges_new(void);
void gauges_free(struct gauges *gauges);
