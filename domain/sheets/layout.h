/* The columns of one kind of sheet, and how to find them in a file. Pure. */
#pragma once

#include "sheets/errors.h"

enum {
    MOST_COLUMNS = 12
};

enum need {
    NEED_OPTIONAL,
    NEED_NOTICE, /* optional, but costly to overlook: a header that comes close is an error */
    NEED_REQUIRED,
};

struct column {
    const char *name;
    const char *term; /* of api/terms.h: how its cells are read */
    enum need need;
    const char *headers; /* bare words, separated by spaces, the likeliest first */
};

struct layout {
    const struct column *columns;
    size_t count;
    int most_rows;
};

/* Named as a column's header, it says that the file has no such column. */
#define NO_HEADER "-"

/* The row that heads a file's data. */
struct heading {
    char separator;
    int row;
    size_t width;
    GPtrArray *headers;       /* as the file has them */
    int places[MOST_COLUMNS]; /* of each column among those, or -1 */
};

/* Takes the row, among the first and under any separator, that names most of the columns. `named`
 * has, for each column, NULL or the header that the user chose. The caller frees `headers`. */
struct heading heading_find(const char *text, size_t size, const struct layout *layout,
                            const char *const *named, struct sheet_errors *errors);

bool heading_uses(const struct heading *heading, const struct layout *layout, size_t place);

/* For SHEET_COLUMN_MISSING. */
struct complaint column_missing(const struct column *column, const char *named);
