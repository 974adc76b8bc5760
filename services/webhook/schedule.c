#include "webhook/schedule.h"

#include "base/times.h"

int64_t retry_delay(int64_t attempts, int64_t retry_after)
{
    static const int64_t delays[] = {
        5 * SECOND,
        5 * G_TIME_SPAN_MINUTE,
        30 * G_TIME_SPAN_MINUTE,
        2 * G_TIME_SPAN_HOUR,
        5 * G_TIME_SPAN_HOUR,
        10 * G_TIME_SPAN_HOUR,
        14 * G_TIME_SPAN_HOUR,
        20 * G_TIME_SPAN_HOUR,
        24 * G_TIME_SPAN_HOUR,
    };
    if (attempts > (int64_t)G_N_ELEMENTS(delays))
        return -1;
    int64_t delay = (int64_t)((double)delays[attempts - 1] * g_random_double_range(0.9, 1.1));
    return MAX(delay, retry_after);
}
