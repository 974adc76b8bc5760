/* CSV that a spreadsheet opens as it is: UTF-8 that says so, CRLF, and no text that it would run
 * as a formula. Pure. */
#pragma once

#include <glib.h>
#include <jansson.h>

#define CSV_MEDIA_TYPE "text/csv; charset=utf-8"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A NULL cell is an empty one. */
void sheet_write_row(GString *out, const char *const *cells, size_t count);

/* Each writes one row from an object. Times are local, and what is nested stays JSON. */
void sheet_write_names(GString *out, json_t *object);
void sheet_write_values(GString *out, json_t *object, GTimeZone *zone);
