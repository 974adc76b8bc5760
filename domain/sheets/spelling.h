/* Numbers, dates and words as offices write them. A cell such as 1,500 or 01/02/2026 can be read in
 * two ways, so each of these says in which ways it can, and the sheet chooses. Pure. */
#pragma once

#include "base/arena.h"
#include "base/times.h"

#include <stdbool.h>

/* Each is one bit of a set. The first is the way of 1,234.50 and of 31/12/2026; the second, of
 * 1.234,50 and of 12/31/2026. */
enum way {
    FIRST_WAY = 1,
    SECOND_WAY = 2,
    EITHER_WAY = FIRST_WAY | SECOND_WAY
};

/* A cell as the API would write it, in each way. NULL where it cannot be read so. */
struct spellings {
    const char *first, *second;
};

struct spellings spell_number(struct arena *arena, const char *cell);
/* A time of day after the date is dropped. */
struct spellings spell_date(struct arena *arena, const char *cell, GTimeZone *zone);

/* Such as 2026-10-18. */
struct time_text day_text(struct day day);

/* On one line, and without what keeps a spreadsheet from reading it as a number: '042 or ="042".
 * A dash is a blank. */
char *spell_text(struct arena *arena, const char *cell);
/* Such as 9.67771E+11. */
bool is_shortened_number(const char *text);

/* Only its letters and digits, without case, accents or the variants of Arabic letters. The caller
 * frees it. */
char *bare_word(const char *text);
/* Its place, from 1, among `words`, which are bare and separated by spaces; or 0. */
size_t word_among(const char *bare, const char *words);
