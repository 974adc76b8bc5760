/* A service's memory, as the kernel counts it. */
#pragma once

#include <stdint.h>

/* `figure` is "VmRSS" for what is resident now, or "VmHWM" for the most that ever was. */
int64_t memory_kib(const char *name, const char *figure);
/* That its peak was below this many MiB. Under the sanitizers, whose own memory would count, it
 * checks only that the service is still running. */
void assert_memory_below(const char *name, int64_t mib);
