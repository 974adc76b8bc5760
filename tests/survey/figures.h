/* The times that have been taken, and the table that the survey ends with. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum size {
    SMALL,
    USUAL,
    LARGE,
    SIZES
};

extern const char *const size_names[SIZES];

/* The column that the next times go in. */
void figures_at(enum size size);
/* One time, from `start` on the monotonic clock until now. A cell is the median of its times. */
void figure_since(const char *feature, int64_t start);
void figures_print(FILE *out, const int subscribers[SIZES]);

/* Nine times, or fewer once they have taken two seconds. */
#define REPEATEDLY()                                         \
    for (int64_t began = g_get_monotonic_time(), rounds = 0; \
         rounds < 9 && g_get_monotonic_time() - began < 2 * G_TIME_SPAN_SECOND; rounds++)
