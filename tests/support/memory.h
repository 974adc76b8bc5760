/* A service's memory, as the kernel counts it. */
#pragma once

#include <stdint.h>

/* `figure` is "VmRSS" for what is resident now, or "VmHWM" for the most that ever was. */
int64_t memory_kib(const char *name, const char *figure);
