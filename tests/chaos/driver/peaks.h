/* The most memory that any copy of each of Sanad's services has had. */
#pragma once

#include "process.h"

/* From any thread, while the process still runs: its peak is forgotten when it ends. */
void peaks_note(const struct process *process);
/* Prints them. Gives up if one is above the limit, unless a sanitizer's memory is in it. */
void peaks_check(void);
