/* The resident memory of each service, shared libraries included. */
#pragma once

#include "cpu.h"

struct memory {
    double mib[SERVICES];
};

/* Makes each peak start again from what is resident now. */
void memory_reset_peaks(void);
struct memory memory_peaks(void);
