/* Instants are microseconds since 1970 UTC, as g_get_real_time gives them; durations are
 * microseconds too. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define MILLISECOND ((int64_t)1000)
#define SECOND ((int64_t)1000000)
#define YEAR_2000 (946684800 * SECOND)
/* The years 1 to 9999, which RFC 3339 can write. */
#define FIRST_INSTANT (-62135596800 * SECOND)
#define LAST_INSTANT (253402300799 * SECOND)

struct time_text {
    char text[48];
};

/* RFC 3339 in UTC, with a fraction only when there is one. */
struct time_text time_text(int64_t instant);

/* An RFC 3339 time with its offset, or a date, which begins at midnight in `zone`. */
bool time_parse(const char *text, GTimeZone *zone, int64_t *instant);
bool time_is_date(const char *text);

/* Loaded once and kept; NULL if there is no such zone. Safe on any thread. */
GTimeZone *time_zone(const char *name);

struct day {
    int year, month, day;
};

struct day day_of(int64_t instant, GTimeZone *zone);
