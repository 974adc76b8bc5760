#include "figures.h"

#include <stdlib.h>

enum {
    MOST_FEATURES = 100,
    MOST_TIMES = 16
};

struct cell {
    int64_t times[MOST_TIMES];
    size_t count;
};

static struct row {
    const char *feature;
    struct cell cells[SIZES];
} rows[MOST_FEATURES];
static enum size column;

const char *const size_names[SIZES] = {"Small", "Usual", "Large"};

void figures_at(enum size size)
{
    column = size;
}

void figure_since(const char *feature, int64_t start)
{
    int64_t time = g_get_monotonic_time() - start;
    struct row *row = rows;
    while (row->feature != NULL && !g_str_equal(row->feature, feature))
        row++;
    struct cell *cell = &row->cells[column];
    g_assert(row < rows + MOST_FEATURES - 1 && cell->count < MOST_TIMES);
    row->feature = g_intern_string(feature);
    cell->times[cell->count++] = time;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void print_median(FILE *out, struct cell *cell)
{
    qsort(cell->times, cell->count, sizeof *cell->times, compare_times);
    int64_t middle = cell->times[(cell->count - 1) / 2] + cell->times[cell->count / 2];
    double milliseconds = (double)middle / 2 / G_TIME_SPAN_MILLISECOND;
    if (milliseconds < 1000)
        (void)fprintf(out, " %.*f ms |", milliseconds < 10, milliseconds);
    else
        (void)fprintf(out, " %.1f s |", milliseconds / 1000);
}

void figures_print(FILE *out, const int subscribers[SIZES])
{
    (void)fputs("| Feature |", out);
    for (enum size size = 0; size < SIZES; size++)
        (void)fprintf(out, " %s (%d) |", size_names[size], subscribers[size]);
    (void)fputs("\n|---|--:|--:|--:|\n", out);
    for (struct row *row = rows; row->feature != NULL; row++) {
        (void)fprintf(out, "| %s |", row->feature);
        for (enum size size = 0; size < SIZES; size++)
            print_median(out, &row->cells[size]);
        (void)fputc('\n', out);
    }
}
