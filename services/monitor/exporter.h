/* Reads the health every few seconds, and serves the latest as metrics. One that could not be read
 * is left out, since an old value would pass for a true one. */
#pragma once

struct exporter;

struct exporter *exporter_new(void);
void exporter_free(struct exporter *exporter);
