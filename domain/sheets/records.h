/* The records of a CSV text, one at a time, from libcsv. Pure. */
#pragma once

#include <csv.h>
#include <glib.h>
#include <stdbool.h>

/* In bytes. Reading a record takes several copies of it. */
#define LONGEST_RECORD 1048576

enum {
    MOST_FIELDS = 256 /* those after it are dropped */
};

typedef struct records {
    int row;       /* as a spreadsheet numbers it */
    size_t count;  /* of its fields */
    size_t filled; /* how far along its last field with any text is */
    bool runaway;  /* an open quote has swallowed what follows */
    bool overlong; /* it has no fields then, and is the last to be read */

    struct csv_parser parser;
    const char *next, *end;
    bool ended;
    GString *text;
    size_t starts[MOST_FIELDS];
} Records;

/* Borrows the text, which has no U+0000. */
struct records *records_new(const char *text, size_t size, char separator);
void records_free(struct records *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_free)

/* False at the end. An empty line is a record of no fields. */
bool records_next(struct records *records);
/* Empty past the record's end. Valid until the next record. */
const char *records_field(const struct records *records, size_t place);
