/* One command of a history, in the model's terms. Every field of a body or of an answer's figures
 * is an integer in its smallest unit, a flag or a word; `on_the_wire` spells them for the API.
 * A key is the number of the step that first used it, and so also the id of what that step made. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    NONE = 0, /* steps count from 1 */
    MOST_STEPS = 4000,
    /* A serial, account number, provider or reference is `name * SPELLINGS + spelling`. */
    SPELLINGS = 3,
};

/* Times are seconds since 1970. */
#define HOUR INT64_C(3600)
#define DAY (24 * HOUR)
/* Readings, multipliers and block limits are thousandths; consumption and prices, millionths. */
#define THOUSAND INT64_C(1000)
#define MILLION INT64_C(1000000)

struct setting {
    const char *currency;
    int digits;
    const char *zone;
    int64_t utc_offset;
    const char *cycle;
    int cycle_days;
};

struct step {
    const char *operation;
    int key;
    int target; /* the id in the path */
    json_t *body;
    int member, device; /* NONE for the operator */
    int64_t arrival;
};

static inline bool has(const json_t *fields, const char *name)
{
    return json_object_get(fields, name) != NULL;
}

static inline int64_t number_or(const json_t *fields, const char *name, int64_t otherwise)
{
    return has(fields, name) ? json_integer_value(json_object_get(fields, name)) : otherwise;
}

static inline int64_t number(const json_t *fields, const char *name)
{
    return number_or(fields, name, 0);
}

static inline int id_in(const json_t *fields, const char *name)
{
    return (int)number(fields, name);
}

/* NONE if it is absent or empty. */
static inline int name_in(const json_t *fields, const char *name)
{
    return (int)number(fields, name) / SPELLINGS;
}

static inline bool says(const json_t *fields, const char *name, const char *word)
{
    return g_strcmp0(json_string_value(json_object_get(fields, name)), word) == 0;
}

static inline void put(json_t *fields, const char *name, int64_t value)
{
    json_object_set_new(fields, name, json_integer(value));
}

static inline void put_word(json_t *fields, const char *name, const char *word)
{
    json_object_set_new(fields, name, json_string(word));
}

static inline int64_t ten_to(int64_t exponent)
{
    return exponent == 0 ? 1 : 10 * ten_to(exponent - 1);
}

/* What these return lasts as long as the story. */
json_t *new_fields(void);
const char *uuid_of(int id);
/* A token is unique across stations, so `station_id` goes into it. */
json_t *on_the_wire(json_t *fields, const struct setting *setting, const char *station_id);
