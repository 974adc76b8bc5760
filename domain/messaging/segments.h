/* How an SMS travels: in which alphabet, and in how many parts. Pure. */
#pragma once

#include <stdbool.h>

struct segments {
    bool ucs2; /* otherwise the 7-bit alphabet of 3GPP TS 23.038 */
    int count;
};

/* `text` is valid UTF-8. */
struct segments segments_of(const char *text);

/* For protobuf-c, whose messages want strings that are not const. */
static inline char *encoding_name(struct segments segments)
{
    return segments.ucs2 ? "ucs2" : "gsm7";
}
