/* What every part of the benchmark needs. A figure from a broken run is worse than none, so each
 * failure ends the program. */
#pragma once

#include <glib.h>

enum {
    UUID_LENGTH = 36
};

struct uuid {
    char text[UUID_LENGTH + 1];
};

G_NORETURN G_GNUC_PRINTF(1, 2) void fail(const char *format, ...);

/* A line of progress on standard error. */
G_GNUC_PRINTF(1, 2) void note(const char *format, ...);

/* A variable that the stack's env file sets. */
const char *stack_variable(const char *name);

/* Runs a program from PATH and returns its standard output, which the caller frees. */
char *run_program(const char *const *argv);

/* From 0 to bound - 1. */
unsigned random_below(unsigned bound);

/* Version 4, as phones make them: the worst case for an index. */
struct uuid random_uuid(void);

double seconds_since(gint64 monotonic_us);
