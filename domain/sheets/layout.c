#include "sheets/layout.h"

#include "api/terms.h"
#include "sheets/records.h"
#include "sheets/spelling.h"

enum {
    MOST_TITLE_ROWS = 50,
    LONGEST_HEADER = 400,
    SEARCHED_BYTES = 262144
};

/* A row that might be the heading. */
struct candidate {
    struct heading heading;
    size_t found;
    int rivals[MOST_COLUMNS]; /* another header that fits the column as well, or -1 */
};

/* From 1 for the best; 0 if the header is not the column's. A unit in brackets does not count. */
static size_t fit_of(const char *header, const struct column *column, const char *named)
{
    if (named != NULL) {
        g_autofree char *bare = bare_word(header);
        g_autofree char *wanted = bare_word(named);
        return *bare != '\0' ? g_str_equal(bare, wanted) : g_str_equal(header, named);
    }
    g_autofree char *without_unit = g_strndup(header, strcspn(header, "(["));
    g_autofree char *bare = bare_word(without_unit);
    return word_among(bare, column->headers);
}

static bool is_named_for_any(const char *header, const struct layout *layout,
                             const char *const *named)
{
    for (size_t i = 0; i < layout->count; i++)
        if (named[i] != NULL && fit_of(header, &layout->columns[i], named[i]) != 0)
            return true;
    return false;
}

/* Beside "opening balance", a plain "balance" may be the one that is meant. */
static bool must_be_unambiguous(const struct column *column)
{
    return column->need == NEED_NOTICE && term_named(column->term)->type == TERM_MONEY;
}

static void place_column(struct candidate *candidate, const struct layout *layout,
                         const char *const *named, size_t column)
{
    struct heading *heading = &candidate->heading;
    size_t best = SIZE_MAX;
    heading->places[column] = candidate->rivals[column] = -1;
    for (int place = 0; place < (int)heading->headers->len; place++) {
        const char *header = heading->headers->pdata[place];
        size_t fit = fit_of(header, &layout->columns[column], named[column]);
        if (fit == 0 || (named[column] == NULL && is_named_for_any(header, layout, named)))
            continue;
        if (fit == best || (best != SIZE_MAX && must_be_unambiguous(&layout->columns[column])))
            candidate->rivals[column] = place;
        else if (fit < best)
            candidate->rivals[column] = -1;
        if (fit < best)
            heading->places[column] = place;
        best = MIN(best, fit);
    }
    candidate->found += heading->places[column] >= 0;
}

static struct candidate consider(const struct records *records, char separator,
                                 const struct layout *layout, const char *const *named)
{
    struct candidate candidate = {.heading = {.separator = separator,
                                              .row = records->row,
                                              .width = records->count,
                                              .headers = g_ptr_array_new_with_free_func(g_free)}};
    for (size_t place = 0; place < records->filled; place++) {
        const char *header = records_field(records, place);
        g_ptr_array_add(candidate.heading.headers,
                        g_strdup(strlen(header) <= LONGEST_HEADER ? header : ""));
    }
    for (size_t column = 0; column < layout->count; column++)
        place_column(&candidate, layout, named, column);
    return candidate;
}

static struct candidate best_candidate(const char *text, size_t size, const struct layout *layout,
                                       const char *const *named)
{
    struct candidate best = consider(&(struct records){0}, ',', layout, named);
    for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
        g_autoptr(Records) records = records_new(text, size, *separator);
        while (records->row < MOST_TITLE_ROWS && records_next(records)) {
            struct candidate next = consider(records, *separator, layout, named);
            g_ptr_array_unref(next.found > best.found ? best.heading.headers
                                                      : next.heading.headers);
            if (next.found > best.found)
                best = next;
        }
    }
    return best;
}

bool heading_uses(const struct heading *heading, const struct layout *layout, size_t place)
{
    for (size_t column = 0; column < layout->count; column++)
        if (heading->places[column] == (int)place)
            return true;
    return false;
}

/* An unused header that contains one of the column's, such as "Balance at 1 October"; or -1. */
static int near_miss(const struct heading *heading, const struct layout *layout, size_t column)
{
    g_auto(GStrv) words = g_strsplit(layout->columns[column].headers, " ", 0);
    for (unsigned place = 0; place < heading->headers->len; place++) {
        g_autofree char *bare = bare_word(heading->headers->pdata[place]);
        for (char **word = words; *word != NULL; word++)
            if (strstr(bare, *word) != NULL && !heading_uses(heading, layout, place))
                return (int)place;
    }
    return -1;
}

struct complaint column_missing(const struct column *column, const char *named)
{
    g_autofree char *option = g_strconcat(column->name, "_column", NULL);
    struct complaint complaint;
    complain(&complaint, SHEET_COLUMN_MISSING, named != NULL ? named : column->name, option);
    return complaint;
}

static void check_column(const struct candidate *chosen, const struct layout *layout,
                         const char *named, size_t place, struct sheet_errors *errors)
{
    const struct heading *heading = &chosen->heading;
    const struct column *column = &layout->columns[place];
    if (g_strcmp0(named, NO_HEADER) == 0 && column->need != NEED_REQUIRED)
        return;
    bool absent = heading->places[place] < 0;
    int doubtful = absent && column->need == NEED_NOTICE ? near_miss(heading, layout, place)
                                                         : chosen->rivals[place];
    struct complaint complaint = column_missing(column, named);
    if (absent && (named != NULL || column->need == NEED_REQUIRED)) {
        sheet_errors_add(errors, heading->row, NULL, NULL, &complaint);
    } else if (doubtful >= 0) {
        const char *header = heading->headers->pdata[doubtful];
        complain(&complaint, SHEET_COLUMN_UNCLEAR, header, column->name);
        sheet_errors_add(errors, heading->row, header, NULL, &complaint);
    }
}

static void refuse_missing_heading(const struct layout *layout, struct sheet_errors *errors)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < layout->count; i++)
        g_string_append_printf(names, "%s%s", i == 0 ? "" : ", ", layout->columns[i].name);
    struct complaint complaint;
    complain(&complaint, SHEET_HEADER_MISSING, NULL, g_strdelimit(names->str, "_", ' '));
    sheet_errors_add(errors, 0, NULL, NULL, &complaint);
}

struct heading heading_find(const char *text, size_t size, const struct layout *layout,
                            const char *const *named, struct sheet_errors *errors)
{
    const char *end = NULL;
    g_utf8_validate_len(text, MIN(size, SEARCHED_BYTES), &end);
    struct candidate chosen = best_candidate(text, (size_t)(end - text), layout, named);
    if (chosen.found == 0)
        refuse_missing_heading(layout, errors);
    for (size_t i = 0; chosen.found > 0 && i < layout->count; i++)
        check_column(&chosen, layout, named[i], i, errors);
    return chosen.heading;
}
