/* Reads a CSV file as an office saves it, into the values that the API would have read. Where a
 * file could mean two things it reports an error, and never guesses. Pure; one thread at a time. */
#pragma once

#include "api/values.h"
#include "sheets/layout.h"
#include "sheets/records.h"
#include "sheets/spelling.h"

/* What the user said of the file. Each may be zero. */
struct sheet_options {
    const char *encoding;
    enum way decimal_mark, date_order;
    const char *named[MOST_COLUMNS]; /* each column's header */
};

/* Takes one option by its name in the API. */
bool sheet_option(const struct reader *reader, const struct layout *layout, const char *name,
                  const char *text, struct sheet_options *options);

typedef struct sheet {
    struct sheet_errors errors;
    int rows; /* of data, so far */

    /* The current row, by column, until the next. A blank cell is all zeros. */
    int row;
    struct value cells[MOST_COLUMNS];

    const struct layout *layout;
    struct conventions conventions;
    struct sheet_options options;
    struct heading heading;
    enum way decimal_mark, date_order; /* that its own cells show */
    char *converted;
    struct records *records;
    struct arena *scratch;
} Sheet;

/* Borrows the bytes until sheet_next has returned false, and the options' texts for good. */
struct sheet *sheet_open(const char *bytes, size_t size, const struct layout *layout,
                         const struct sheet_options *options, struct conventions conventions);
void sheet_free(struct sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

bool sheet_has(const struct sheet *sheet, size_t column);
/* Before the first row: these say that a column is needed after all, or is not to be read. */
void sheet_require(struct sheet *sheet, size_t column);
void sheet_ignore(struct sheet *sheet, size_t column);

/* Moves to the next row whose cells can all be read. The others become errors. */
bool sheet_next(struct sheet *sheet);

#define NO_COLUMN SIZE_MAX

/* Adds an error, and returns false. `value` and `limit` may be NULL. */
bool sheet_refuse(struct sheet *sheet, int row, size_t column, const char *value,
                  enum problem problem, const char *limit);
/* The same, of a cell in the current row. */
bool sheet_refuse_cell(struct sheet *sheet, size_t column, enum problem problem, const char *limit);

/* The rows, the columns that were read and ignored, and the errors. The caller frees it. */
json_t *sheet_report(const struct sheet *sheet, enum language language);

/* A sum of a sheet's numbers, which may pass 64 bits. */
json_t *sheet_total(__int128 total, int scale);
