/* Reads one field, from JSON or from a query string, by its term. */
#pragma once

#include "api/problems.h"
#include "api/terms.h"
#include "base/arena.h"
#include "base/id.h"
#include "base/json.h"

enum {
    SHORTEST_TOKEN = 32,
    LONGEST_TOKEN = 256
};

/* What a station's requests are read by. None of it ever changes. */
struct conventions {
    int currency_digits;
    GTimeZone *zone;
    struct id station_id; /* which its secrets are sealed for */
};

struct reader {
    struct arena *arena; /* owns every value read */
    struct conventions conventions;
    struct complaint *complaint; /* says why, whenever reading fails */
};

struct value {
    int64_t number;            /* a time, a flag or any number */
    ProtobufCBinaryData bytes; /* an id, a digest or a sealed secret */
    /* The same for every spelling of the value, and free of the station's conventions. For texts
     * and choices this is the value. */
    char *text;
};

/* `name` is the field's, for a complaint. */
bool value_from_json(const struct reader *reader, const struct term *term, const char *name,
                     const json_t *json, struct value *value);
bool value_from_text(const struct reader *reader, const struct term *term, const char *name,
                     const char *text, size_t length, struct value *value);

/* The problem with a number's sign or size, if any. */
enum problem number_problem(const struct term *term, int currency_digits, int64_t number);
