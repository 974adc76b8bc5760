#include "ingress/http/occupancy.h"
#include "unit.h"

static void the_slowest_is_the_longest_in_its_present_phase(void **state G_GNUC_UNUSED)
{
    struct room room = {0};
    struct seat parked = {0}, reused = {0}, sending = {0}, idle = {0};
    room_enter(&room, &parked, HANDLING, 1);
    room_enter(&room, &reused, IDLE, 2);
    room_enter(&room, &idle, IDLE, 3);
    room_enter(&room, &sending, RECEIVING, 4);
    room_enter(&room, &reused, RESPONDING, 5);

    assert_ptr_equal(room_slowest(&room, UP_TO_THE_CLIENT, NULL), &idle);
    assert_ptr_equal(room_slowest(&room, IN_TRANSIT, NULL), &sending);
    assert_ptr_equal(room_slowest(&room, IN_TRANSIT, &sending), &reused);
    assert_null(room_slowest(&room, 1 << IDLE, &idle));
}

static void a_seats_bytes_go_with_it(void **state G_GNUC_UNUSED)
{
    struct room room = {0};
    struct seat first = {0}, second = {0};
    room_enter(&room, &first, RECEIVING, 1);
    room_enter(&room, &second, RESPONDING, 2);
    room_weigh(&room, &first, 500);
    room_weigh(&room, &first, 100);
    room_weigh(&room, &second, 20);
    assert_int_equal(room_bytes(&room, IN_TRANSIT), 120);
    assert_ptr_equal(room_slowest_heavy(&room, IN_TRANSIT, 100, NULL), &first);
    assert_null(room_slowest_heavy(&room, IN_TRANSIT, 100, &first));

    room_enter(&room, &first, HANDLING, 3);
    room_leave(&room, &second);

    assert_int_equal(room_bytes(&room, IN_TRANSIT), 0);
    assert_int_equal(room_bytes(&room, 1 << HANDLING), 100);
}

TESTS(RUN(the_slowest_is_the_longest_in_its_present_phase), RUN(a_seats_bytes_go_with_it))
