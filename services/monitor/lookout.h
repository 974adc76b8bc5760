/* Reads the vitals every few seconds, and serves the latest as metrics. One that could not be read
 * is left out, since an old value would pass for a true one. */
#pragma once

struct lookout;

struct lookout *lookout_new(void);
void lookout_free(struct lookout *lookout);
