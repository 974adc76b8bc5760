#include "ingress/commands/resend.h"
#include "service/fair_queue.h"
#include "service/shares.h"
#include "unit.h"

static size_t take_all(struct shares *shares, int32_t station,
                       bool (*may)(const struct shares *shares, int32_t station))
{
    size_t taken = 0;
    for (; may(shares, station); taken++)
        shares_take(shares, station, 1);
    return taken;
}

static void each_newcomer_gets_half_of_what_is_left(void **state G_GNUC_UNUSED)
{
    struct shares *shares = shares_new(1200);
    assert_int_equal(take_all(shares, 1, shares_have_room), 600);
    assert_int_equal(take_all(shares, 1, shares_have_reserve), 200);
    assert_int_equal(take_all(shares, 2, shares_have_room), 200);
    assert_int_equal(take_all(shares, 3, shares_have_room), 100);

    shares_give_back(shares, 1, 800);
    assert_int_equal(shares_used(shares), 300);
    assert_int_equal(take_all(shares, 2, shares_have_room), 350);
    shares_free(shares);
}

static void a_station_that_came_first_loses_its_lead(void **state G_GNUC_UNUSED)
{
    struct shares *shares = shares_new(900);
    size_t held[] = {0, take_all(shares, 1, shares_have_room), 0};
    for (int round = 0; round < 1000; round++)
        for (int32_t station = 1; station <= 2; station++) {
            size_t finished = MIN(held[station], 1U);
            shares_give_back(shares, station, finished);
            held[station] += take_all(shares, station, shares_have_room) - finished;
        }
    assert_in_range(held[1], 299, 301);
    assert_in_range(held[2], 299, 301);
    shares_free(shares);
}

static void add(struct fair_queue *queue, int32_t station, int count)
{
    for (int number = 1; number <= count; number++)
        fair_queue_add(queue, station, GINT_TO_POINTER(10 * station + number));
}

/* The station and the number of its work, as two digits; 0 if none may start. */
static int start(struct fair_queue *queue)
{
    int32_t station = 0;
    return GPOINTER_TO_INT(fair_queue_start(queue, &station));
}

static void the_last_thread_is_kept_for_a_station_that_runs_nothing(void **state G_GNUC_UNUSED)
{
    struct fair_queue *queue = fair_queue_new(4);
    add(queue, 1, 9);
    for (int expected = 11; expected <= 13; expected++)
        assert_int_equal(start(queue), expected);
    assert_int_equal(start(queue), 0);
    add(queue, 2, 9);
    assert_int_equal(start(queue), 21);

    fair_queue_finish(queue, 1);
    assert_int_equal(start(queue), 0);
    fair_queue_finish(queue, 1);
    assert_int_equal(start(queue), 22);
    assert_int_equal(fair_queue_load(queue, 1), 7);
    fair_queue_free(queue);
}

static void stations_take_turns_at_one_thread(void **state G_GNUC_UNUSED)
{
    struct fair_queue *queue = fair_queue_new(1);
    add(queue, 1, 4);
    add(queue, 2, 2);
    add(queue, 3, 1);
    const int order[] = {11, 21, 31, 12, 22, 13, 14};
    EACH_OF (order, i) {
        assert_int_equal(start(queue), order[i]);
        assert_int_equal(start(queue), 0);
        fair_queue_finish(queue, order[i] / 10);
    }
    fair_queue_free(queue);
}

static void work_of_no_station_uses_every_thread(void **state G_GNUC_UNUSED)
{
    struct fair_queue *queue = fair_queue_new(2);
    add(queue, NO_STATION, 3);
    assert_int_equal(start(queue), 1);
    assert_int_equal(start(queue), 2);
    assert_int_equal(start(queue), 0);
    fair_queue_free(queue);
}

static void resends_are_produced_ever_more_rarely_but_never_stop(void **state G_GNUC_UNUSED)
{
    struct resend resend = {0};
    g_autoptr(GString) produced = g_string_new(NULL);
    for (int second = 0; second < 130; second++)
        if (resend_is_due(&resend, second * SECOND)) {
            resend_note(&resend, second * SECOND);
            g_string_append_printf(produced, " %d", second);
        }
    assert_string_equal(produced->str, " 0 2 6 14 30 62 94 126");
}

TESTS(RUN(each_newcomer_gets_half_of_what_is_left), RUN(a_station_that_came_first_loses_its_lead),
      RUN(the_last_thread_is_kept_for_a_station_that_runs_nothing),
      RUN(stations_take_turns_at_one_thread), RUN(work_of_no_station_uses_every_thread),
      RUN(resends_are_produced_ever_more_rarely_but_never_stop))
