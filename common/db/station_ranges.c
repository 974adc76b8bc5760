#include "db/station_ranges.h"

#include "base/times.h"
#include "db/faults.h"

#define RETRY_PERIOD (5 * SECOND)

/* More than one page has rows of. Beyond it, the fault is everyone's. */
enum {
    MOST_LEFT_OUT = 128
};

struct station_ranges {
    range_complaint_fn *complain;
    GArray *left_out; /* of int32_t, in order */
    int64_t retry_at;
};

struct pass {
    struct station_ranges *ranges;
    struct db *db;
    range_work_fn *work;
    void *context;
};

struct station_ranges *station_ranges_new(range_complaint_fn *complain)
{
    struct station_ranges *ranges = g_new(struct station_ranges, 1);
    *ranges =
        (struct station_ranges){complain, .left_out = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    return ranges;
}

void station_ranges_free(struct station_ranges *ranges)
{
    g_array_unref(ranges->left_out);
    g_free(ranges);
}

size_t station_ranges_left_out(const struct station_ranges *ranges)
{
    return ranges->left_out->len;
}

static void leave_out(struct station_ranges *ranges, int32_t station)
{
    unsigned place = 0;
    while (place < ranges->left_out->len &&
           g_array_index(ranges->left_out, int32_t, place) < station)
        place++;
    g_array_insert_val(ranges->left_out, place, station);
}

static bool run_range(const struct pass *pass, struct station_range range)
{
    if (pass->work(pass->context, pass->db, range))
        return true;
    if (!db_fault_is_in_rows(db_fault(pass->db)) || pass->ranges->left_out->len == MOST_LEFT_OUT)
        return false;
    if (range.first == range.last) {
        pass->ranges->complain(range.first, db_fault(pass->db)->message);
        leave_out(pass->ranges, range.first);
        return true;
    }
    int32_t middle = range.first + (range.last - range.first) / 2;
    return run_range(pass, (struct station_range){range.first, middle}) &&
           run_range(pass, (struct station_range){middle + 1, range.last});
}

/* They start anywhere, since the first may take all the room that the work has. */
static bool run_between(const struct pass *pass, const GArray *left_out)
{
    unsigned gaps = left_out->len + 1;
    unsigned start = g_random_int() % gaps;
    for (unsigned i = 0; i < gaps; i++) {
        unsigned gap = (start + i) % gaps;
        int64_t first = gap == 0 ? 0 : (int64_t)g_array_index(left_out, int32_t, gap - 1) + 1;
        int64_t last = gap == left_out->len ? INT32_MAX : g_array_index(left_out, int32_t, gap) - 1;
        if (first <= last &&
            !run_range(pass, (struct station_range){(int32_t)first, (int32_t)last}))
            return false;
    }
    return true;
}

/* Each that fails again is left out again. */
static bool retry(const struct pass *pass, const GArray *left_out)
{
    g_array_set_size(pass->ranges->left_out, 0);
    for (unsigned i = 0; i < left_out->len; i++) {
        int32_t station = g_array_index(left_out, int32_t, i);
        if (!run_range(pass, (struct station_range){station, station}))
            return false;
    }
    return true;
}

bool station_ranges_run(struct station_ranges *ranges, struct db *db, range_work_fn *work,
                        void *context)
{
    const struct pass *pass = &(struct pass){ranges, db, work, context};
    g_autoptr(GArray) left_out = g_array_copy(ranges->left_out);
    int64_t now = g_get_monotonic_time();
    if (now >= ranges->retry_at) {
        ranges->retry_at = now + RETRY_PERIOD;
        if (!retry(pass, left_out))
            return false;
    }
    return run_between(pass, left_out);
}
