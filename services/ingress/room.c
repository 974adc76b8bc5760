#include "ingress/room.h"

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

struct seat *room_slowest(const struct room *room, unsigned phases, const struct seat *spared)
{
    struct seat *slowest = NULL;
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        const GList *first = phases & 1U << phase ? room->seats[phase].head : NULL;
        if (first != NULL && first->data == spared)
            first = first->next;
        struct seat *seat = first == NULL ? NULL : first->data;
        if (seat != NULL && (slowest == NULL || seat->since < slowest->since))
            slowest = seat;
    }
    return slowest;
}
