/* The CPU time that each process of the stack, and this one, has used. */
#pragma once

#include <glib.h>

enum {
    SERVICES = 5, /* which come first */
    CPU_PROCESSES = 8
};

extern const char *const cpu_process_names[CPU_PROCESSES];

/* User and system time, with that of each process's children, living or dead. */
struct cpu_times {
    double seconds[CPU_PROCESSES];
};

struct cpu_times cpu_read(void);
gint64 pid_of(const char *name);
