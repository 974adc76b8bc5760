#include "ingress/http/occupancy.h"
#include "unit.h"

static void the_oldest_is_the_longest_in_its_present_phase(void **state G_GNUC_UNUSED)
{
    struct occupancy occupancy = {0};
    struct occupant parked = {0}, reused = {0}, sending = {0}, idle = {0};
    occupancy_enter(&occupancy, &parked, HANDLING, 1);
    occupancy_enter(&occupancy, &reused, IDLE, 2);
    occupancy_enter(&occupancy, &idle, IDLE, 3);
    occupancy_enter(&occupancy, &sending, RECEIVING, 4);
    occupancy_enter(&occupancy, &reused, RESPONDING, 5);

    assert_ptr_equal(occupancy_oldest(&occupancy, UP_TO_THE_CLIENT, NULL), &idle);
    assert_ptr_equal(occupancy_oldest(&occupancy, IN_TRANSIT, NULL), &sending);
    assert_ptr_equal(occupancy_oldest(&occupancy, IN_TRANSIT, &sending), &reused);
    assert_null(occupancy_oldest(&occupancy, 1 << IDLE, &idle));
}

static void an_occupants_bytes_go_with_it(void **state G_GNUC_UNUSED)
{
    struct occupancy occupancy = {0};
    struct occupant first = {0}, second = {0};
    occupancy_enter(&occupancy, &first, RECEIVING, 1);
    occupancy_enter(&occupancy, &second, RESPONDING, 2);
    occupancy_set_bytes(&occupancy, &first, 500);
    occupancy_set_bytes(&occupancy, &first, 100);
    occupancy_set_bytes(&occupancy, &second, 20);
    assert_int_equal(occupancy_bytes(&occupancy, IN_TRANSIT), 120);
    assert_ptr_equal(occupancy_oldest_large(&occupancy, IN_TRANSIT, 100, NULL), &first);
    assert_null(occupancy_oldest_large(&occupancy, IN_TRANSIT, 100, &first));

    occupancy_enter(&occupancy, &first, HANDLING, 3);
    occupancy_leave(&occupancy, &second);

    assert_int_equal(occupancy_bytes(&occupancy, IN_TRANSIT), 0);
    assert_int_equal(occupancy_bytes(&occupancy, 1 << HANDLING), 100);
}

TESTS(RUN(the_oldest_is_the_longest_in_its_present_phase), RUN(an_occupants_bytes_go_with_it))
