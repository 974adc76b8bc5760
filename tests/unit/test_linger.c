#include "base/times.h"
#include "ingress/commands/linger.h"
#include "unit.h"

#define NOW (1000 * SECOND)

static int64_t wait_behind(size_t requests, size_t commands, int64_t later)
{
    struct linger_load linger = {0};
    linger_time(&linger, commands, (struct outstanding){0}, NOW);
    return linger_time(&linger, 1, (struct outstanding){requests, commands}, NOW + later);
}

static void a_lone_request_is_sent_at_once(void **state G_GNUC_UNUSED)
{
    assert_int_equal(wait_behind(0, 0, 0), 0);
    assert_int_equal(linger_time(&(struct linger_load){0}, 500, (struct outstanding){0}, NOW), 0);
}

static void a_request_lingers_longer_behind_more_work(void **state G_GNUC_UNUSED)
{
    assert_int_equal(wait_behind(99, 99, 0), 12 * MILLISECOND);
    assert_int_equal(wait_behind(4, 396, 0), 12 * MILLISECOND);
    assert_int_equal(wait_behind(10000, 10000, 0), 100 * MILLISECOND);
}

static void commands_that_are_stuck_delay_nobody(void **state G_GNUC_UNUSED)
{
    assert_int_equal(wait_behind(1000, 4000, 300 * MILLISECOND), 100 * MILLISECOND);
    assert_int_equal(wait_behind(1000, 4000, 500 * MILLISECOND), 0);
}

TESTS(RUN(a_lone_request_is_sent_at_once), RUN(a_request_lingers_longer_behind_more_work),
      RUN(commands_that_are_stuck_delay_nobody))
