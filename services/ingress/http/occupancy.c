#include "ingress/http/occupancy.h"

void room_leave(struct room *room, struct seat *seat)
{
    if (seat->link.data == NULL)
        return;
    g_queue_unlink(&room->seats[seat->phase], &seat->link);
    room->bytes[seat->phase] -= seat->bytes;
    seat->link.data = NULL;
}

void room_enter(struct room *room, struct seat *seat, enum phase phase, int64_t now)
{
    room_leave(room, seat);
    *seat = (struct seat){phase, now, seat->bytes, {.data = seat}};
    g_queue_push_tail_link(&room->seats[phase], &seat->link);
    room->bytes[phase] += seat->bytes;
}

void room_weigh(struct room *room, struct seat *seat, size_t bytes)
{
    room->bytes[seat->phase] = room->bytes[seat->phase] - seat->bytes + bytes;
    seat->bytes = bytes;
}

size_t room_bytes(const struct room *room, unsigned phases)
{
    size_t bytes = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        bytes += phases & 1U << phase ? room->bytes[phase] : 0;
    return bytes;
}

static struct seat *slowest_of(const struct room *room, unsigned phases, size_t least_bytes,
                               const struct seat *spared)
{
    struct seat *slowest = NULL;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        const GList *first = phases & 1U << phase ? room->seats[phase].head : NULL;
        while (first != NULL &&
               (first->data == spared || ((struct seat *)first->data)->bytes < least_bytes))
            first = first->next;
        struct seat *seat = first == NULL ? NULL : first->data;
        if (seat != NULL && (slowest == NULL || seat->since < slowest->since))
            slowest = seat;
    }
    return slowest;
}

struct seat *room_slowest(const struct room *room, unsigned phases, const struct seat *spared)
{
    return slowest_of(room, phases, 0, spared);
}

struct seat *room_slowest_heavy(const struct room *room, unsigned phases, size_t budget,
                                const struct seat *spared)
{
    size_t count = 0;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        count += phases & 1U << phase ? room->seats[phase].length : 0;
    return slowest_of(room, phases, budget / MAX(count, 1), spared);
}
